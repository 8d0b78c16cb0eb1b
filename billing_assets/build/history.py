"""The History check: the days that the ledger records as built are still in the tables, with their totals.

Anything can change a warehouse: dbt run by hand, a restored file, an expired partition. The other checks see only the
days of their run, so they would pass beside a month that is gone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from decimal import Decimal

from billing_assets.build.checks import HISTORY
from billing_assets.build.days import sql_filter
from billing_assets.build.findings import Finding
from billing_assets.build.inputs import FEES, models_digest
from billing_assets.build.ledger import Ledger, read_ledger, write_ledger
from billing_assets.build.manifest import Manifest, Node
from billing_assets.build.project import Project
from billing_assets.errors import Refusal
from billing_assets.warehouse.interface import ATTRIB, Warehouse
from billing_assets.workspace.folder import Workspace

# Each table that holds past days, with the column that dates its rows. The other marts are made whole from these.
_WITH_COST = {
    **dict.fromkeys(("fact_cost_line_items", "int_subject_days", "int_attributed_totals"), "usage_date"),
    **dict.fromkeys(("int_cost_daily", "int_cost_by_day", "fct_cost_daily"), "usage_date"),
    **dict.fromkeys(("fct_cost_allocated", "mart_superset_cost_overview"), "usage_date"),
    **dict.fromkeys(("int_passed_line_items", "int_passed_charges"), "usage_date"),
    **dict.fromkeys(("int_cost_monthly", "fct_cost_monthly"), "usage_month"),
}
_ONLY_BILLED = ("int_raw_totals", "cost_reconciliation_daily")
_WITHOUT_COST = (
    *_ONLY_BILLED,
    *("int_attribution_decisions", "int_daily_subjects", "int_passed_decisions", "int_passed_subjects"),
)

_Totals = tuple[Decimal | None, Decimal | None]  # net and amortized


def check(workspace: Workspace, warehouse: Warehouse, *, trust_stamp: bool = True) -> list[Finding]:
    """Put the days that were lost out of date, so that the next build takes them. The caller holds the lock."""
    ledger, manifest = read_ledger(workspace, warehouse), Project.of(workspace).manifest
    before = ledger.model_copy(deep=True)
    found = audit(ledger, manifest, warehouse, trust_stamp=trust_stamp)
    lost = {finding.usage_date for finding in found if finding.usage_date}
    if lost & (with_fees := _days_with_fees(ledger)):  # the table of fees, which parts are made from, is in doubt too
        lost |= with_fees
    ledger.attempted |= dict.fromkeys(lost, True)
    ledger.unpublished |= lost
    if any(finding.usage_date is None for finding in found):
        ledger.models = ""
    # A finding stands until a check comes after the build that mended it.
    if found or not (ledger.unpublished or (ledger.built and not ledger.models)):
        ledger.findings[HISTORY] = found
    if ledger != before:
        write_ledger(workspace, warehouse, ledger)
    return found


def audit(ledger: Ledger, manifest: Manifest, warehouse: Warehouse, *, trust_stamp: bool = True) -> list[Finding]:
    """It changes nothing. Where reading is billed, it reads only if a table's metadata changed since the last run."""
    # Other models made other tables, and the next run makes them all anew.
    if ledger.models != models_digest(manifest) or not warehouse.is_built():
        return []
    stamp = change_stamp(warehouse, manifest)
    if stamp and stamp == ledger.warehouse_stamp and trust_stamp:
        return []
    try:
        years = {day.year for day in ledger.cost_usd if stamp}  # where a query's bytes are capped
        stored = _stored_cost(warehouse, manifest, years, with_amortized=bool(_days_with_fees(ledger)))
    except Refusal as refusal:
        if stamp:  # a service may only be failing for now, and is_built has found every table
            raise
        return [Finding("unreadable", None, None, None, str(refusal).splitlines()[0], None, None, False)]
    if lost := _lost_dimensions(ledger, warehouse):
        return [Finding("unreadable", None, None, None, f"there is no column {lost[0]}.", None, None, False)]
    first_table: dict[date, str] = {}
    for name, copies in stored.items():
        for day in (day for cost in copies for day in _differing_days(name, cost, ledger)):
            first_table.setdefault(day, name)
    return [Finding("changed", day, None, name, None, None, None, False) for day, name in sorted(first_table.items())]


def record_totals(ledger: Ledger, warehouse: Warehouse, days: Collection[date]) -> None:
    """As the checks of a build saw them."""
    for day in days:
        ledger.cost_usd.pop(day, None)
        ledger.cost_amortized_usd.pop(day, None)
        ledger.unbilled.discard(day)
    sql = (
        "select usage_date, sum(cost_usd), sum(cost_amortized_usd), min(is_prepaid_part)"
        f" from {ATTRIB}.int_attributed_totals where {sql_filter(days)} group by 1"
    )
    for day, net, amortized, is_unbilled in warehouse.query(sql).rows if days else ():
        ledger.cost_usd[day], ledger.cost_amortized_usd[day] = net, amortized
        if is_unbilled:
            ledger.unbilled.add(day)


def change_stamp(warehouse: Warehouse, manifest: Manifest) -> str | None:
    return warehouse.change_stamp([copy for node in _stored(manifest) for copy in warehouse.copies_of(node.table)])


def _stored(manifest: Manifest) -> list[Node]:
    """Some exist on one warehouse only. A view that is not published holds nothing of its own."""
    found = {node.name: node for node in manifest.tables if node.materialized != "view" or manifest.marts([node])}
    return [found[name] for name in (*_WITH_COST, *_WITHOUT_COST) if name in found]


def _days_with_fees(ledger: Ledger) -> set[date]:
    return {day for day, fingerprint in ledger.built.items() if FEES in fingerprint}


def _stored_cost(
    warehouse: Warehouse, manifest: Manifest, years: Collection[int], *, with_amortized: bool
) -> dict[str, list[dict[date, _Totals]]]:
    """For each copy of each table, its cost by day or month. Only prepaid fees make amortized cost worth reading."""
    sums = f"sum(cost_usd) as cost, {'sum(cost_amortized_usd)' if with_amortized else 'null'} as amortized"
    copies = [(node.name, copy) for node in _stored(manifest) for copy in warehouse.copies_of(node.table)]
    cost: list[dict[date, _Totals]] = [{} for _ in copies]
    for dates in _spans_to_read(years):
        selects = [
            f"select {place} as place, {column} as period, "
            f"{sums if name in _WITH_COST else 'null as cost, null as amortized'}"
            f" from {copy} where {dates.format(column=column)} group by 2"
            for place, (name, copy) in enumerate(copies)
            for column in [_WITH_COST.get(name, "usage_date")]
        ]
        for place, period, net, amortized in warehouse.query(" union all ".join(selects)).rows:
            cost[place][period] = (net, amortized)
    by_table = defaultdict(list)
    for (name, _), found in zip(copies, cost, strict=True):
        by_table[name].append(found)
    return by_table


def _spans_to_read(years: Collection[int]) -> list[str]:
    """Conditions on `{column}` that cover all time, with one of these years in each."""
    starts = [f"date '{year:04}-01-01'" for year in sorted(years)[1:]]
    lower = ["true", *(f"{{column}} >= {start}" for start in starts)]
    upper = [*(f"{{column}} < {start}" for start in starts), "true"]
    return [f"{low} and {high}" for low, high in zip(lower, upper, strict=True)]


def _lost_dimensions(ledger: Ledger, warehouse: Warehouse) -> list[str]:
    """A restored warehouse, or one that dbt built without `billing`, has the right totals but may lack these."""
    if not ledger.dimensions or ledger.is_changing_dimensions:
        return []
    columns = warehouse.query(f"select * from {ATTRIB}.int_attribution_decisions limit 0").columns
    return [name for name in ledger.dimensions if name not in columns]


def _differing_days(name: str, stored: dict[date, _Totals], ledger: Ledger) -> Iterator[date]:
    """A day that a run has begun is out of date already, and so may hold anything."""

    def period(day: date) -> date:
        return day.replace(day=1) if _WITH_COST.get(name) == "usage_month" else day

    days_of: dict[date, list[date]] = defaultdict(list)
    for day in ledger.cost_usd:
        days_of[period(day)].append(day)
    skipped = {None, *map(period, ledger.attempted), *(ledger.unbilled if name in _ONLY_BILLED else ())}
    for each in (days_of.keys() | stored.keys()) - skipped:
        days = days_of.get(each, [])
        net, amortized = stored.get(each, (None, None))
        is_changed = name in _WITH_COST and net != sum(ledger.cost_usd[day] for day in days)
        is_changed |= amortized is not None and amortized != sum(ledger.cost_amortized_usd[day] for day in days)
        if not days or each not in stored or is_changed:
            yield from days or [each]
