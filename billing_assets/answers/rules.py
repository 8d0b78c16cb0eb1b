"""A row of dim_cost_allocation_rules."""

from dataclasses import dataclass, fields
from datetime import date
from typing import Self

from billing_assets.answers.analyses import Period, Record


@dataclass(frozen=True, order=True)
class Rule:
    rule_rank: int
    rule_id: str
    priority: int
    vendor: str
    match_field: str
    match_pattern: str
    assigned_env: str | None
    assigned_app: str | None
    assigned_service: str | None
    effective_from: date | None
    effective_to: date | None
    is_catch_all: bool

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(*(record[field.name] for field in fields(cls)))

    @property
    def period(self) -> Period:
        return Period(self.effective_from or date.min, self.effective_to or date.max)

    @property
    def assignments(self) -> dict[str, str]:
        assigned = {"env": self.assigned_env, "app": self.assigned_app, "attributed_service": self.assigned_service}
        return {field: value for field, value in assigned.items() if value is not None}

    @property
    def condition(self) -> str:
        parts = [
            "any line" if self.is_catch_all else f"{self.match_field} is {self.match_pattern}",
            self.vendor != "*" and f"at {self.vendor}",
            self.effective_from and f"from {self.effective_from}",
            self.effective_to and f"to {self.effective_to}",
        ]
        return " ".join(part for part in parts if part)
