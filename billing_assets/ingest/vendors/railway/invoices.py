"""What Railway invoiced for a cycle. The usage query leaves out buckets, agent tokens, VMs, tax and discounts."""

from datetime import datetime
from decimal import Decimal

from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.days import ONE_DAY, Days
from billing_assets.ingest.vendors.railway.graphql import Shape, send, unwrap

INVOICES_QUERY = """
query Invoices($workspace: String!) {
  workspace(workspaceId: $workspace) {
    customer {
      invoices { periodStart periodEnd status subscriptionId total }
      subscriptions { id status }
    }
  }
}"""


class Invoice(Shape):
    period_start: datetime
    period_end: datetime
    status: str | None = None
    subscription_id: str | None = None
    total: int  # cents

    @property
    def bills_usage(self) -> bool:
        """Bought credit has no subscription, and a plan's first invoice, which is only its fee, no period."""
        is_issued = self.status not in ("draft", "void")
        return is_issued and self.subscription_id is not None and self.period_start < self.period_end


class Subscription(Shape):
    id: str
    status: str


class Customer(Shape):
    invoices: list[Invoice]
    subscriptions: list[Subscription]

    def cost_of(self, cycle: Days, fee: Decimal, next_fee: Decimal) -> Decimal | None:
        """None until the cycle is invoiced. A fee is billed in advance, on the invoice that ends the cycle before."""
        billed = [each for each in self.invoices if each.bills_usage and each.period_end.date() - ONE_DAY in cycle]
        closing = max(billed, key=lambda each: each.period_end, default=None)
        if closing is None or closing.period_end.date() <= cycle.last:
            return None
        in_advance = next_fee if self._was_renewed_by(closing) else 0
        return fee + Decimal(sum(each.total for each in billed)) / 100 - in_advance

    def _was_renewed_by(self, closing: Invoice) -> bool:
        runs_on = any(each.id == closing.subscription_id and each.status != "canceled" for each in self.subscriptions)
        return runs_on or any(
            each.subscription_id == closing.subscription_id and each.period_end > closing.period_end
            for each in self.invoices
        )


class Workspace(Shape):
    customer: Customer


class Billing(Shape):
    workspace: Workspace


def read_customer(api: Api, workspace_id: str) -> Customer:
    """With no invoices where the token may read usage only."""
    envelope = send(api, INVOICES_QUERY, {"workspace": workspace_id})
    if envelope.errors and all(fault.is_denial for fault in envelope.errors):
        api.progress("Railway does not show invoices to this token. Use the token of a workspace admin.")
        return Customer(invoices=[], subscriptions=[])
    return unwrap(api, envelope, Billing).workspace.customer
