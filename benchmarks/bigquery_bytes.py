"""What BigQuery would bill for a month of 100 million lines: `python -m benchmarks.bigquery_bytes`.

It builds a sample of the speed benchmark's bill on the GoogleSQL engine, which gives the size of each column. The
engine's analyzer tells which columns each query needs. Those are billed for the rows of the run's days, by Google's
rules for on-demand queries.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks.speed.bill import DAYS, RESOURCES, rules, write_month
from billing_assets.build.inputs import read_inputs
from billing_assets.build.manifest import Node
from billing_assets_tests.bigquery.compiling import compile_for_bigquery
from billing_assets_tests.bigquery.offline import build_on, engine_with_raw
from billing_assets_tests.bigquery.scans import columns_read, without_views
from billing_assets_tests.support import Site

LINES, SUBJECTS, SAMPLE = 100_000_000, 9 * RESOURCES, 600
GIB, LEAST_PER_TABLE = 2**30, 10 * 2**20
RAW = "aws_cur_raw"
# Each subject has seven lines a day, so nearly all appear every day. Tables that are not listed are billed the least.
ROWS_A_DAY = {
    **dict.fromkeys((RAW, "fact_cost_line_items", "fact_cost_attributed"), LINES / DAYS),
    **dict.fromkeys(("int_passed_lines", "int_passed_line_items"), LINES / DAYS),
    **dict.fromkeys(("int_subject_days", "int_daily_subjects", "int_passed_charges"), SUBJECTS),
    **dict.fromkeys(("int_attribution_decisions", "int_passed_decisions", "int_passed_subjects"), SUBJECTS),
    **dict.fromkeys(("int_cost_daily", "mart_superset_cost_overview"), 3 * RESOURCES),
    "fct_cost_daily": RESOURCES,
}


@dataclass(frozen=True)
class Run:
    title: str
    days: int
    raw_days: int
    days_replaced: int
    is_redelivered: bool = False
    is_closed: bool = False


RUNS = (
    Run("First build", DAYS, DAYS, 0),
    Run("Daily redelivery", 2, 2, 1, is_redelivered=True),  # the last day is new, and the one before is restated
    Run("Rule edit", DAYS, 0, DAYS),
    Run("Rule edit, closed month", DAYS, 0, DAYS, is_closed=True),
)


class Sample:
    def __init__(self, folder: Path) -> None:
        site = Site.create(folder)
        site.configure("dim_cost_allocation_rules.csv", *rules(20))
        site.billing("load", write_month(folder / "month.parquet", SAMPLE).path)
        self.nodes: list[Node] = compile_for_bigquery(folder / "dbt", read_inputs(site.workspace).fingerprints)
        self.engine = engine_with_raw(site.workspace)
        build_on(self.engine, self.nodes)
        self.tables = {name.partition(".")[2]: table.result() for name, table in self.engine.tables.items()}
        self.steps = {
            node.name for node in self.nodes if node.is_working_step and "attribution" in node.properties["fqn"]
        }
        self.reads = {
            node.name: columns_read(self.engine, without_views(node.properties["compiled_code"], self.nodes))
            for node in self.nodes
            if not node.is_fixed
        }

    def size(self, table: str, days: int, columns: set[str] | None = None) -> float:
        found = self.tables[table]
        rows = ROWS_A_DAY.get(table, 0) * days
        if table in self.steps:  # these go by subject, whatever the days
            rows = SUBJECTS * len(found.rows) / len(self.tables["int_run_subjects"].rows)
        held = sum(_size(value) for row in found.records() for name, value in row.items() if name in (columns or row))
        return rows * held / max(len(found.rows), 1)

    def queries(self, run: Run) -> Iterator[tuple[str, float]]:
        if run.is_redelivered:  # the month's old rows are deleted from partitions that also hold its new ones
            yield "delete the old delivery", 2 * self.size(RAW, DAYS)
        for node in self.nodes:
            window: Mapping[str, Any] = node.window or {}
            days = run.raw_days if window.get("stage") in ("lines", "passed") or _reads_raw(node) else run.days
            skipped = "prepaid" in node.properties["fqn"] or (node.name == "int_close_changes" and not run.is_closed)
            if node.is_fixed or skipped or not days:
                continue
            replaced = run.days_replaced
            if window.get("whole_months") or node.name in ("top_cost_drivers_30d", "assert_marts_are_conserved"):
                days, replaced = DAYS, DAYS if replaced else 0
            read = sum(
                max(self.size(table.partition(".")[2], days, columns), LEAST_PER_TABLE)
                for table, columns in self.reads[node.name].items()
            )
            yield node.name, read + (self.size(node.name, replaced) if window else 0)
            if node.properties["schema"] != node.dataset and run.days_replaced:
                yield f"publish {node.name}", 2 * max(self.size(node.name, DAYS), LEAST_PER_TABLE)


def _reads_raw(node: Node) -> bool:
    return bool({"containers", "vendors"} & set(node.properties["fqn"]))


def _size(value: object) -> int:
    """As BigQuery counts it. JSON is taken as its text."""
    if isinstance(value, str):
        return 2 + len(value.encode())
    return {type(None): 0, bool: 1, Decimal: 16}.get(type(value), 8)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sample = Sample(Path(folder))
    for table in (RAW, "fact_cost_line_items"):
        print(f"{table}: {sample.size(table, DAYS) / LINES:.0f} bytes a line")
    stored = sum(sample.size(node.name, DAYS) for node in sample.nodes if node.window) + sample.size(RAW, DAYS)
    print(f"Stored: {stored / GIB:.0f} GiB")
    for run in RUNS:
        billed = Counter(dict(sample.queries(run)))
        largest = ", ".join(f"{name} {size / GIB:.0f}" for name, size in billed.most_common(8))
        print(f"{run.title}: {billed.total() / GIB:.0f} GiB. Largest: {largest}")


if __name__ == "__main__":
    main()
