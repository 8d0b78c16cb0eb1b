"""What the checks say of a month."""

from dataclasses import dataclass
from typing import Literal

from billing_assets.answers.analyses import Period
from billing_assets.monitoring.failing_checks import verdicts
from billing_assets.workspace.folder import Workspace

_WORST_FIRST = ("blocked", "warning", "passed")


@dataclass(frozen=True)
class Check:
    title: str
    status: Literal["blocked", "warning", "passed"]
    messages: list[str]


def read_checks(workspace: Workspace, period: Period) -> list[Check]:
    """Those that have run. A block counts whatever its day, since it holds back the whole of its run."""
    found = verdicts(workspace, lambda each: each.is_blocking or each.usage_date is None or each.usage_date in period)
    checks = [
        Check(each.title, "blocked" if each.blocks else "warning" if each.messages else "passed", each.messages)
        for each in found
    ]
    return sorted(checks, key=lambda check: (_WORST_FIRST.index(check.status), check.title))
