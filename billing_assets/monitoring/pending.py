"""Whether a sensor should start a build, and how often it may try the same one."""

from dataclasses import dataclass

from pydantic import BaseModel

from billing_assets.build import days
from billing_assets.build.inputs import digest, read_inputs
from billing_assets.build.ledger import Ledger, read_ledger, write_ledger
from billing_assets.build.plan import Request, make_plan, signature
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn

RETRY_SECONDS = (120, 600, 3600)


@dataclass(frozen=True)
class Work:
    description: str
    signature: str  # the same until something changes that could turn a failure into a success
    may_pass_later: bool = True


class Attempts(BaseModel):
    """A sensor's cursor."""

    signature: str = ""
    count: int = 0
    last_at: float = 0

    def after_trying(self, work: Work, now: float) -> "Attempts | None":
        """None if it is too soon to try this work again, or it was tried often enough."""
        count = self.count if work.signature == self.signature else 0
        waits = (0, *RETRY_SECONDS) if work.may_pass_later else (0,)
        if count >= len(waits) or (count and now - self.last_at < waits[count]):
            return None
        return Attempts(signature=work.signature, count=count + 1, last_at=now)


def pending_build(workspace: Workspace) -> Work | None:
    """What is out of date, less the days that a check has blocked. Refuses bad configuration."""
    warehouse, inputs = open_warehouse(workspace), read_inputs(workspace)
    ledger = _without_errors(read_ledger(workspace, warehouse))
    if not inputs.deliveries and not ledger.built:
        return None
    plan = make_plan(inputs, ledger, Request(skip_failed=True), is_built=warehouse.is_built())
    if not plan.is_needed:
        return None
    signatures = [f"{day}{signature(day, inputs)}" for day in (None, *plan.days)]
    return Work(days.describe(plan.days) or "an edit of the configuration", digest(signatures))


def forget_errors(workspace: Workspace) -> None:
    """Let the next build take the days of `pending_build`."""
    warehouse = open_warehouse(workspace)
    with take_turn(workspace):
        ledger = read_ledger(workspace, warehouse)
        if (forgiving := _without_errors(ledger)) != ledger:
            write_ledger(workspace, warehouse, forgiving)


def _without_errors(ledger: Ledger) -> Ledger:
    """A blocked day fails again on the same inputs. One that met an error, such as a full disk, may not."""
    blocked = {found.usage_date for findings in ledger.findings.values() for found in findings if found.is_blocking}
    if None in blocked or blocked & ledger.unpublished:  # every run meets these
        return ledger
    failed = {day: inputs for day, inputs in ledger.failed.items() if day in blocked}
    without_days = ledger.failed_without_days if blocked else ""
    return ledger.model_copy(update={"failed": failed, "failed_without_days": without_days})


def last_edit(workspace: Workspace) -> float:
    files = [workspace.settings_file, workspace.config_dir, *workspace.config_dir.glob("*.csv")]
    return max(file.stat().st_ctime for file in files if file.exists())
