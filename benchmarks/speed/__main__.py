"""`python -m benchmarks.speed [MEASURE ...] [--lines N]` prints each measure beside its target."""

import argparse
import calendar
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from benchmarks.speed.api import CLIENTS, REQUESTS_EACH, measure_api
from benchmarks.speed.bill import FIRST_DAY, Bill, earlier_months, rules, write_month
from benchmarks.speed.closing import measure_closing
from benchmarks.speed.dimensions import SETTINGS, configure_dimensions
from benchmarks.speed.formats import as_written_by
from benchmarks.speed.pods import with_pods
from benchmarks.speed.process import Cost, best_of, cache, measure, size_of, typical
from benchmarks.speed.small_files import FILES, measure_small_files
from billing_assets.build.dbt_calls import window_variables
from billing_assets.build.project import dbt_environment
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.folder import Workspace

HERE = Path(__file__).parent
BIN = Path(sys.executable).parent
BILLING = BIN / "billing"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float | None
    unit: str
    measured: str

    def __str__(self) -> str:
        if self.most is None:
            return f"| {self.name} | {self.measured} | {self.value:.2f} {self.unit} | | |"
        verdict = "met" if self.value <= self.most else "**missed**"
        return f"| {self.name} | {self.measured} | {self.value:.2f} {self.unit} | {self.most:g} | {verdict} |"


def ratio(name: str, cost: Cost, base: Cost, most: float | None, unit: str = "floors") -> Figure:
    return Figure(name, cost.seconds / base.seconds, most, unit, f"{cost.seconds:.2f} s against {base.seconds:.2f} s")


def peak_memory(cost: Cost) -> Figure:
    return Figure("Its peak memory", cost.peak_gib, 4, "GiB", "all processes together")


def state_size(home: Path, bill: Bill) -> Figure:
    state, loaded = size_of(home / "state"), bill.path.stat().st_size
    sizes = f"{state / 10**9:.2f} GB against {loaded / 10**9:.2f} GB"
    return Figure("Its `state/`, against the file that was loaded", state / loaded, 2.2, "times", sizes)


@dataclass(frozen=True)
class Bench:
    folder: Path
    lines: int
    turns: int = 3

    def bill(self, lines: int, suffix: str = "parquet", days: int = 30, first_day: date = FIRST_DAY) -> Bill:
        path = self.folder / "bills" / f"{lines}-lines-{days}-days-from-{first_day}-{suffix}" / f"month.{suffix}"
        return write_month(path, lines, days=days, delivery=f"{days} days from {first_day}", first_day=first_day)

    def workspace(self, name: str, rule_count: int = 200, settings: str = "") -> Path:
        home = self.folder / "workspaces" / name
        shutil.rmtree(home, ignore_errors=True)
        subprocess.run([BILLING, "init", home], check=True, capture_output=True)
        (home / "billing.toml").write_text(settings)
        write_rules(home, rules(rule_count))
        # Parsing the dbt project is a cost of installing, not of a run.
        subprocess.run([sys.executable, "-c", "import billing_assets.definitions"], cwd=home, check=True)
        return home

    def beside_floor(self, bill: Bill, workspace: str) -> tuple[Cost, Cost]:
        """A first run and its floor. They take turns, so that a slow minute of the machine falls on both."""
        database = self.folder / "floor.duckdb"
        runs, floors = [], []
        for _ in range(self.turns):
            cache(bill.path)
            floors.append(measure(sys.executable, HERE / "floor.py", bill.path, database))
            database.unlink()
            runs.append(run(self.workspace(workspace), bill))
        return typical(runs), typical(floors)

    def first_run(self, bill: Bill, rule_count: int = 200, settings: str = "") -> Cost:
        return run(self.workspace("scratch", rule_count, settings), bill)

    @cached_property
    def month(self) -> Bill:
        return self.bill(self.lines)

    @cached_property
    def _month_costs(self) -> tuple[Cost, Cost]:
        return self.beside_floor(self.month, "month")

    @property
    def month_run(self) -> Cost:
        return self._month_costs[0]

    @property
    def month_floor(self) -> Cost:
        return self._month_costs[1]


def write_rules(home: Path, lines: list[str]) -> None:
    file = home / "config" / "dim_cost_allocation_rules.csv"
    file.write_text("\n".join([file.read_text().splitlines()[0], *lines, ""]))


def run(home: Path, bill: Bill, *, load: bool = True) -> Cost:
    cache(bill.path)
    cost = measure(BILLING, "run", "--home", home, *[bill.path] * load)
    for table in ("fct_cost_daily", "fct_cost_monthly"):
        found = open_warehouse(Workspace(home)).query(
            f"select sum(line_count), sum(cost_usd) from billing_marts.{table}"
        )
        if found.rows != [(bill.lines, bill.total)]:
            raise SystemExit(f"{table} has {found.rows}, but the bill has {bill.lines} lines and {bill.total} USD.")
    return cost


def month(bench: Bench) -> Iterator[Figure]:
    cost = bench.month_run
    yield ratio(f"{bench.lines:,} lines of Parquet, from files to marts", cost, bench.month_floor, 4)
    yield peak_memory(cost)
    yield state_size(bench.folder / "workspaces" / "month", bench.month)


def large(bench: Bench) -> Iterator[Figure]:
    bill = bench.bill(bench.lines * 10)
    cost, floor = replace(bench, turns=1).beside_floor(bill, "scratch")
    yield ratio(f"{bench.lines * 10:,} lines of Parquet", cost, floor, 2.5)
    yield peak_memory(cost)
    yield state_size(bench.folder / "workspaces" / "scratch", bill)


def year(bench: Bench) -> Iterator[Figure]:
    lines = bench.lines // 10
    first, again = bench.bill(lines), bench.bill(lines, days=31)
    earlier = [
        bench.bill(lines, days=calendar.monthrange(day.year, day.month)[1], first_day=day) for day in earlier_months()
    ]
    costs = []
    for stored in (earlier, []):
        home = bench.workspace("scratch")
        measure(BILLING, "run", "--home", home, *(bill.path for bill in [*stored, first]))
        bills = [*stored, again]
        costs.append(run(home, Bill(again.path, sum(bill.lines for bill in bills), sum(bill.total for bill in bills))))
    yield ratio(
        f"A month of {lines:,} lines delivered again, with twelve more stored, against none", *costs, 1.2, "times"
    )


def formats(bench: Bench) -> Iterator[Figure]:
    for vendor, name, lines in (
        ("gcp", "GCP's JSON Lines", bench.lines // 2),
        ("azure", "Azure's CSV", bench.lines),
        ("focus", "FOCUS Parquet", bench.lines),
    ):
        bill = as_written_by(vendor, bench.bill(lines))
        yield ratio(f"{lines:,} lines of {name}", *bench.beside_floor(bill, "scratch"), 5)


def changes(bench: Bench) -> Iterator[Figure]:
    assert bench.month_run
    home = bench.folder / "workspaces" / "month"
    write_rules(home, rules(200, first_app="renamed"))
    yield ratio("A rule edit, replayed over that month", run(home, bench.month, load=False), bench.month_floor, 2.5)
    again = run(home, bench.bill(bench.lines, days=31))
    yield ratio("That month delivered again, with one more day and new line ids", again, bench.month_floor, 2.5)


def scaling(bench: Bench) -> Iterator[Figure]:
    tenth = bench.first_run(bench.bill(bench.lines // 10))
    yield ratio("That month against a tenth of its lines", bench.month_run, tenth, 11, "times")
    limited = bench.first_run(bench.month, settings='[warehouse]\nmemory_limit = "2GiB"\n')
    yield Figure('With `memory_limit = "2GiB"`', limited.peak_gib, 4, "GiB", f"finishes in {limited.seconds:.2f} s")


def many_rules(bench: Bench) -> Iterator[Figure]:
    yield ratio("2,000 rules in place of 200", bench.first_run(bench.month, 2000), bench.month_run, 1.3, "times")


def dimensions(bench: Bench) -> Iterator[Figure]:
    cost = run(configure_dimensions(bench.workspace("scratch", settings=SETTINGS)), bench.month)
    yield ratio("Four dimensions, with 50 of the rules two conditions or a regex", cost, bench.month_run, 1.3, "times")
    yield peak_memory(cost)


def pods(bench: Bench) -> Iterator[Figure]:
    cost = bench.first_run(with_pods(bench.month))
    yield ratio("That month with pods in two lines of five", cost, bench.month_run, 1.5, "times")
    yield peak_memory(cost)


def closing(bench: Bench) -> Iterator[Figure]:
    found = measure_closing(BILLING, bench.workspace("scratch"), bench.month)
    yield ratio("Closing that month, after twelve others", found.close, bench.month_floor, 1)
    sizes = f"{found.record_bytes / 10**6:.1f} MB against {found.raw_bytes / 10**6:.0f} MB"
    yield Figure("Its record, against its raw files", 100 * found.record_bytes / found.raw_bytes, 5, "%", sizes)
    yield ratio("One of its days, with twelve months closed", found.day_after_closes, found.day, 1.2, "times")
    yield ratio("That day once its own month is closed", found.closed_day, found.day, None, "times")


def api(bench: Bench) -> Iterator[Figure]:
    assert bench.month_run
    found = measure_api(bench.folder / "workspaces" / "month")
    times = f"{found.seconds * 1000:.0f} ms against {found.duckdb_seconds * 1000:.0f} ms"
    name = "That month by app and vendor from the API, against DuckDB alone"
    yield Figure(name, found.seconds / found.duckdb_seconds, 3, "times", times)
    requests = f"{CLIENTS * REQUESTS_EACH} requests in {found.busy_seconds:.1f} s"
    yield Figure(f"The same for {CLIENTS} clients at once", found.errors, 0, "errors", requests)


def csv(bench: Bench) -> Iterator[Figure]:
    bill = bench.bill(bench.lines // 5, "csv.gz")
    yield ratio(f"{bench.lines // 5:,} lines of gzipped CSV", *bench.beside_floor(bill, "scratch"), 4)


def peer(bench: Bench) -> Iterator[Figure]:
    environment, converted = bench.folder / "peer", bench.folder / "converted"
    subprocess.run([BIN / "uv", "venv", "-q", "--allow-existing", "-p", sys.executable, environment], check=True)
    install = ["pip", "install", "-q", "--compile-bytecode", "-p", environment, "-r", HERE / "peer.lock"]
    subprocess.run([BIN / "uv", *install], check=True)
    bill = bench.bill(bench.lines // 2)
    ours = bench.first_run(bill)
    # Its other way to read Parquet, as one file, fails on maps.
    source = ["--provider", "aws", "--data-format", "parquet", "--parquet-data-format", "dataset"]
    paths = ["--data-path", bill.path.parent, "--export-path", converted]
    for setting, options, most in (
        ("with its defaults", [], 1),
        ("at its fastest, without the source's columns", ["--no-export-include-source-columns"], None),
    ):
        converted.mkdir(exist_ok=True)
        cache(bill.path)
        theirs = measure(environment / "bin" / "focus-converter", "convert", *source, *paths, *options)
        shutil.rmtree(converted)
        yield ratio(f"{bench.lines // 2:,} lines, against focus-converter {setting}", ours, theirs, most, "times")


def small_files(bench: Bench) -> Iterator[Figure]:
    found = measure_small_files(BILLING, bench.folder / "workspaces" / "small", times=bench.turns)
    yield ratio(
        f"Loading {FILES} files of one row, against those rows in one", found.apart, found.together, 10, "times"
    )
    yield ratio("The same as parts of one delivery", found.as_parts, found.together, 10, "times")


def tiny(bench: Bench) -> Iterator[Figure]:
    def bill_of(days: int) -> Bill:
        path = bench.folder / f"tiny-{days}-days.csv"
        header = (
            "line_item_usage_account_id,line_item_line_item_type,line_item_usage_start_date,line_item_unblended_cost"
        )
        lines = [f"011111111111,Usage,{date(2026, 3, 1) - timedelta(days=day)},1" for day in range(days)]
        path.write_text("\n".join([header, *lines, ""]))
        return Bill(path, days, Decimal(days))

    year = bench.first_run(bill_of(365), 0)
    home = bench.folder / "workspaces" / "scratch"
    before = size_of(home / "state" / "dagster")
    write_rules(home, rules(1))
    edit = run(home, bill_of(365), load=False)
    grown = (size_of(home / "state" / "dagster") - before) / 10**6
    day = min((bench.first_run(bill_of(1), 0) for _ in range(2)), key=lambda cost: cost.seconds)
    project = bench.folder / "workspaces" / "scratch" / "state" / "dbt"
    days = frozenset({date(2026, 3, 1)})
    environment = dbt_environment(project) | window_variables(days, days)
    bare = best_of(2, BIN / "dbt", "build", "--exclude-resource-type", "unit_test", cwd=project, env=environment)
    yield ratio("A tiny bill of one day, against a bare `dbt build`", day, bare, 2, "times")
    yield ratio("A tiny bill of 365 days, against one day", year, day, None, "times")
    yield Figure("Run history that a rule edit over those days adds", grown, None, "MB", f"in {edit.seconds:.2f} s")


def startup(bench: Bench) -> Iterator[Figure]:
    home, base = bench.workspace("scratch"), best_of(9, sys.executable, "-c", "import duckdb")
    yield ratio("`billing --help`, against importing DuckDB", best_of(9, BILLING, "--help"), base, 5, "times")
    query = best_of(9, BILLING, "query", "select 1", cwd=home)
    yield ratio('`billing query "select 1"`, against the same', query, base, 5, "times")


MEASURES: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    each.__name__: each
    for each in (
        month,
        api,
        changes,
        many_rules,
        dimensions,
        pods,
        closing,
        year,
        scaling,
        peer,
        csv,
        formats,
        small_files,
        tiny,
        startup,
        large,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; all but `large` by default")
    parser.add_argument("--lines", type=int, default=10_000_000, help="the size of the month")
    parser.add_argument("--folder", type=Path, default=Path(".bench"), help="where the bills are kept between runs")
    parser.add_argument("--turns", type=int, default=3, help="how often a first run and its floor are timed")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"unknown measures: {', '.join(sorted(unknown))}")
    os.environ.pop("BILLING_HOME", None)
    bench = Bench(options.folder.resolve(), options.lines, options.turns)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Measured | Figure | At most | |\n| --- | --- | --- | --- | --- |", flush=True)
    for name in options.measures or [name for name in MEASURES if name != "large"]:
        for figure in MEASURES[name](bench):
            print(figure, flush=True)
    shutil.rmtree(bench.folder / "workspaces")


if __name__ == "__main__":
    main()
