"""A plan, as calls to dbt. It is one call, unless it has more days than the warehouse takes in a statement."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from billing_assets.build.days import every_day, spans
from billing_assets.build.manifest import Manifest, Node
from billing_assets.build.plan import Plan

GATE = "int_cost_daily"  # the marts read this table, which waits for every blocking check of the facts
COMPARED_WITH = timedelta(days=31)


@dataclass(frozen=True)
class DbtCall:
    nodes: frozenset[Node]
    days: frozenset[date]
    raw_days: frozenset[date]
    full_refresh: bool

    @property
    def arguments(self) -> list[str]:
        names = sorted({node.name for node in self.nodes})
        return ["build", "--indirect-selection", "empty", "--select", *names] + ["--full-refresh"] * self.full_refresh

    @property
    def variables(self) -> dict[str, str]:
        return window_variables(self.days, self.raw_days)


def window_variables(days: Iterable[date], raw_days: Iterable[date]) -> dict[str, str]:
    """What macros/partition_filter.sql reads. A day is judged against the month before it, so a change reaches on."""
    compared = {later for first, last in spans(days) for later in every_day(first, last + COMPARED_WITH)}
    return {
        f"BILLING_{stage}_DAYS": ",".join(f"{first}:{last}" for first, last in spans(chosen))
        for stage, chosen in (("ATTRIBUTION", days), ("LINES", raw_days), ("COMPARED", compared))
    }


def stages_of(plan: Plan, manifest: Manifest, most_months: int | None) -> list[list[DbtCall]]:
    """Each stage runs only if nothing has failed before it.

    Several batches of months go through three: up to the gate, from the gate on, and the checks of whole marts.
    """
    batches = _batches(plan.days, most_months)
    last = frozenset() if plan.from_nothing else plan.anew
    stages = [plan.nodes - last]
    if len(batches) > 1:
        gated = stages[0] & manifest.downstream([manifest.table(GATE)])
        stages = [stages[0] - gated, gated - set(manifest.tests), gated & set(manifest.tests)]
    calls = [[_call(plan, nodes, days, is_first=not at) for at, days in enumerate(batches)] for nodes in stages]
    calls.append([DbtCall(last, plan.days, plan.raw_days, full_refresh=True)])
    return [wanted for stage in calls if (wanted := [call for call in stage if call.nodes])]


def _batches(days: frozenset[date], most_months: int | None) -> list[frozenset[date]]:
    """Oldest first, by whole months, since some tables replace those."""
    months = sorted({day.replace(day=1) for day in days})
    if most_months is None or len(months) <= most_months:
        return [days]
    groups = [set(months[start : start + most_months]) for start in range(0, len(months), most_months)]
    return [frozenset(day for day in days if day.replace(day=1) in group) for group in groups]


def _call(plan: Plan, nodes: frozenset[Node], days: frozenset[date], *, is_first: bool) -> DbtCall:
    """Only the first batch makes tables anew."""
    raw_days = plan.raw_days & days
    if not plan.from_nothing or not is_first:
        nodes = frozenset(
            node for node in nodes if (is_first or not node.is_fixed) and (raw_days or not node.reads_raw)
        )
    return DbtCall(nodes, days, raw_days, full_refresh=plan.from_nothing and is_first)
