"""The models of closing, as dbt compiles them, on charges that a test makes up. A step takes no build.

Lines arrive here with their payers and rates. Everything from there on is the product's: the splits, the statements,
the record of a close and its way back into the warehouse.
"""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from graphlib import TopologicalSorter

import pyarrow as pa

from billing_assets import engine
from billing_assets.answers.closing.freezing import as_table, charges_sql
from billing_assets.answers.compiling import compile_sql
from billing_assets.build.days import every_day
from billing_assets.build.inputs import digest, input_tables
from billing_assets.build.project import Project
from billing_assets.closes.record import Close, Origins, Part, last_day
from billing_assets.closes.store import CloseStore
from billing_assets.closes.tables import closed_tables
from billing_assets.warehouse.interface import Result

DIMENSIONS = ("group",)
JAN, FEB, MAR, APR = MONTHS = [date(2026, number, 1) for number in (1, 2, 3, 4)]
CHECKS = ("assert_statements_add_up", "assert_closed_months_stand")
_GIVEN = ("int_passed_charges", "int_passed_subjects", "int_cost_by_day", "int_cost_monthly")
_SUBJECT = ("vendor", "service", "currency", "tags")
_NINE_PLACES = Decimal("1e-9")


@dataclass(frozen=True)
class Charge:
    amount: Decimal | int
    app: str = "web"
    service: str = "vm"
    day: date = date(2026, 1, 5)
    vendor: str = "acme"
    currency: str = "USD"
    org_unit_id: str = "shop"
    group: str = "red"
    tags: str = "{}"
    amortized: Decimal | int | None = None
    own_rate: Decimal | None = None

    def but(self, **changes):
        return replace(self, **changes)


def compile_closing(built):
    """Each model from the splits on, in order, and the empty tables that they start from."""
    project = Project.of(built.workspace)
    manifest = project.manifest
    given = set(map(manifest.table, _GIVEN))
    wanted = manifest.upstream(test for test in manifest.tests if test.name in CHECKS)
    steps = (wanted & manifest.downstream(given)) - given
    steps |= {node for node in wanted - manifest.upstream(given) if node.is_table}
    order = TopologicalSorter({node: manifest.parents(node) for node in steps}).static_order()
    nodes = [node for node in order if node in steps and node.materialized != "ephemeral"]
    days = frozenset(every_day(JAN, last_day(APR)))
    compiled = compile_sql(project, [node.name for node in nodes], days, {}, DIMENSIONS)
    read = ({parent for node in steps for parent in manifest.parents(node) if parent.is_table} - steps) | given
    with engine.connect(built.workspace.state_dir / "warehouse" / "billing.duckdb", read_only=True) as warehouse:
        empty = {node.table: warehouse.sql(f"from {node.table} limit 0").to_arrow_table() for node in read}
    return {node.table: compiled.sql[node.name] for node in nodes}, empty


class Sandbox:
    def __init__(self, site, compiled):
        self.site, (self.models, self._empty) = site, compiled
        self.charges, self.rates, self.key_salt = [], {}, ""
        self.database = engine.connect(threads="1")
        self.database.execute("attach ':memory:' as billing; use billing")
        for dataset in {"billing_raw", *(table.split(".")[0] for table in [*self.models, *self._empty])}:
            self.database.execute(f"create schema {dataset}")
        self.configure()

    def configure(self, settings="", **files):
        self.site.write("home/billing.toml", f"{settings}\n[dimensions.group]\n")
        for name, text in files.items():
            self.site.write(f"home/config/{name}.csv", text)
        self.settings = self.site.workspace.settings
        for name, table in input_tables(self.site.workspace).items():
            self._put(f"billing_raw.{name}", table)

    def build(self, *charges):
        self.charges = list(charges or self.charges)
        for name, table in closed_tables(self.site.workspace).items():
            self._put(f"billing_raw.{name}", table)
        rows = pa.Table.from_pylist([self._row(charge) for charge in self.charges])
        for name, empty in self._empty.items():
            self._put(name, empty)
            if name.endswith(_GIVEN):
                self.database.register(
                    "incoming", rows.select([c for c in rows.column_names if c in empty.schema.names])
                )
                self.database.execute(f"insert into {name} by name from incoming")
        self.run(*(name.split(".")[1] for name in self.models))

    def run(self, *names):
        for table, sql in self.models.items():
            if table.split(".")[1] in names:
                self.database.execute(f"create or replace table {table} as {sql}")

    def close(self, month, dimensions=DIMENSIONS):
        of_month = f"where statement_month = '{month}'"
        charges = charges_sql(DIMENSIONS).replace("@first", f"'{month}'").replace("@last", f"'{last_day(month)}'")
        queries = {
            Part.STATEMENT: f"from billing_marts.mart_statement_lines {of_month}",
            Part.JOURNAL: f"from billing_marts.mart_journal {of_month}",
            Part.CHARGES: charges,
        }
        close = Close(
            month=month,
            closed_at=datetime.now(UTC),
            closed_by="ana",
            cost_basis=self.settings.cost_basis,
            currency=self.settings.home_currency,
            dimensions=dimensions,
        )
        tables = {part: as_table(part, self.records(sql), dimensions) for part, sql in queries.items()}
        CloseStore(self.site.workspace).add(close, tables, Origins())

    def reopen(self):
        store = CloseStore(self.site.workspace)
        store.reopen(store.standing()[-1], datetime.now(UTC), "ana")

    def rows(self, sql):
        return self.database.execute(sql).fetchall()

    def records(self, sql):
        found = self.database.execute(sql)
        return Result([column[0] for column in found.description], found.fetchall()).records()

    def changes(self):
        sql = "select cause, app, sum(change_usd) from billing_marts.mart_close_changes group by all"
        return {(cause, app): change for cause, app, change in self.rows(sql) if change}

    def findings(self, check=CHECKS[0]):
        return {kind for (kind,) in self.rows(f"select kind from billing_checks.{check}")}

    def rate(self, currency, month):
        return Decimal(1) if currency == "USD" else self.rates[currency, month]

    def _row(self, charge):
        month, home = charge.day.replace(day=1), self.settings.home_currency
        row = {name: getattr(charge, name) for name in ("vendor", "service", "currency", "app", "org_unit_id", "group")}
        row |= {"usage_date": charge.day, "usage_month": month, "day_bits": 1 << charge.day.day, "env": "prod"}
        row |= {"account_id": "1", "charge_type": "usage", "tags_flat": charge.tags, "is_postdated": False}
        row["subject_key"] = digest([self.key_salt, *(f"{c}{getattr(charge, c)}" for c in _SUBJECT)]) * 2
        amortized = charge.amount if charge.amortized is None else charge.amortized
        for own, name, amount in (("cost_net", "cost", charge.amount), ("cost_amortized", "cost_amortized", amortized)):
            usd = (amount * (charge.own_rate or self.rate(charge.currency, month))).quantize(_NINE_PLACES)
            at_home = amount if charge.currency == home else usd / self.rate(home, month)
            row |= {own: Decimal(amount), f"{name}_usd": usd, f"{name}_home": Decimal(at_home).quantize(_NINE_PLACES)}
        return row

    def _put(self, name, table):
        self.database.register("incoming", table)
        self.database.execute(f"create or replace table {name} as from incoming")
