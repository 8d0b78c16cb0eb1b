"""A charge, and the charges that earlier snapshots have landed."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from importlib.resources import files
from typing import Any

from billing_assets.ingest.api.collector import QueryStored


@dataclass(frozen=True)
class Charge:
    """A raw row, less its snapshot date. The newest snapshot of an account, id and period start is the one to count."""

    account_id: str
    line_item_id: str
    period_start: datetime
    period_end: datetime | None
    amount_usd: Decimal
    quantity: Decimal | None
    unit: str | None
    service: str | None
    sku: str | None
    zone_id: str | None
    description: str | None
    raw_payload: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, datetime]:
        return self.line_item_id, self.period_start

    def withdrawn(self) -> "Charge":
        """Snapshots never remove a charge; they restate it as nothing."""
        return replace(self, amount_usd=Decimal(0), quantity=Decimal(0), raw_payload={"withdrawn": True})


def landed_charges(query_stored: QueryStored) -> list[Charge]:
    sql = files(__package__).joinpath("landed_charges.sql").read_text(encoding="utf-8")
    return [Charge(*row) for row in query_stored(sql)]
