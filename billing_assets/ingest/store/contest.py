"""Compares the charges that would stop counting with those that would take their place."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from billing_assets.engine import literal
from billing_assets.ingest.store.change import Change
from billing_assets.ingest.store.folder import rows_file
from billing_assets.ingest.store.records import Delivery
from billing_assets.ingest.store.report import Amounts, Displacement
from billing_assets.ingest.vendors import raw_tables


@dataclass(frozen=True)
class Totals:
    first_day: date
    last_day: date
    amounts: Amounts
    before: Decimal
    after: Decimal
    positive_before: Decimal
    positive_after: Decimal
    rows_before: int
    rows_after: int
    paid_days: int
    thinner_days: int
    empties_last_day: bool
    drops_a_division: bool
    names_fewer_accounts: bool  # rows for all accounts give way to rows for some

    @property
    def thins_every_day(self) -> bool:
        return self.thinner_days == self.paid_days > 1

    @property
    def thins_most_days(self) -> bool:
        return self.thinner_days > max(1, self.paid_days // 2)

    @property
    def loses_a_tenth(self) -> bool:
        return self.positive_after * 10 < self.positive_before * 9

    @property
    def loses_nine_tenths(self) -> bool:
        return self.positive_before > 0 and self.positive_after * 10 <= self.positive_before


class Contest:
    """It lives in the engine's table `contested`, so only the newest can be asked. All but `totals` read rows."""

    def __init__(self, change: Change, query: str, **sources: object) -> None:
        self._change = change
        change.run_sql(query, **sources)

    @cached_property
    def totals(self) -> Totals:
        [row] = self._change.run_sql("contest_totals").fetchall()
        return Totals(*row)

    def displacement(self, winner: Delivery | None, losers: list[str]) -> Displacement:
        totals = self.totals
        return Displacement(
            delivery_id=winner.id if winner else None,
            names=tuple(dict.fromkeys(losers)),
            first_day=totals.first_day,
            last_day=totals.last_day,
            amounts=totals.amounts,
        )

    def drops_lines(self) -> bool:
        return self.totals.rows_after < self.totals.rows_before or bool(self.vanished_services())

    def only_removes(self) -> bool:
        return self.totals.positive_after < self.totals.positive_before and not self.brings_a_new_amount()

    def vanished_services(self) -> dict[str, Decimal]:
        """With their positive cost. Where the other side names no service, none can be missed."""
        costs = "select is_lost, service, sum(greatest(cost, 0)) from charges where service is not null group by all"
        found = self._ask(costs)
        kept = {service.lower() for is_lost, service, _ in found if not is_lost}
        return {name: cost for is_lost, name, cost in found if is_lost and cost and kept and name.lower() not in kept}

    def brings_a_new_amount(self) -> bool:
        """By day and cost alone, so that a file with fewer columns does not seem to change every charge."""
        side = "select usage_date, round(cost, 6) from charges where"
        return bool(self._ask(f"{side} not is_lost except all {side} is_lost limit 1"))

    def drops_a_whole_kind(self) -> bool:
        """A service, or a division such as a resource group."""
        return self.totals.thinner_days > 0 and (self.totals.drops_a_division or bool(self.vanished_services()))

    def drops_a_tenth(self) -> bool:
        """In charges that are gone, as against charges that are lower."""
        return self.totals.loses_a_tenth and 10 * self._unmatched(self._purpose())[0] > self.totals.positive_before

    def each_lacks_charges(self) -> bool:
        """Whether each side has paid charges that the other has not. A copy that only lost its tags has none."""
        key = self._purpose()
        return all(self._unmatched(f"{key}, tags" if self.brings_a_new_amount() else key))

    def repeats_amounts(self, days: str = "true") -> bool:
        return self._shares_over_half("(usage_date, round(cost, 6))", where=f"cost <> 0 and {days}")

    def repeats_finished_days(self) -> bool:
        """The last day may have been unfinished at the first download."""
        return self.repeats_amounts(f"usage_date < {literal(self.totals.last_day)}")

    def repeats_charges(self) -> bool:
        return self._shares_over_half(f"{self._purpose()}, round(cost, 6)", where="cost <> 0")

    def are_versions(self) -> bool:
        return self._shares_over_half("row_hash")

    def are_for_the_same_things(self) -> bool:
        """Over half of the charges are, whatever their amounts."""
        return self._shares_over_half(self._purpose(by_tags=True), where="cost <> 0")

    def are_strangers(self, *, by_tags: bool = False) -> bool:
        """Whether no charge on one side is for the same thing as one on the other, whatever their amounts."""
        # Versions of a bill have something in common on any day, so the first day settles nearly every case.
        first_day = f"usage_date = {literal(self.totals.first_day)}"
        return not any(self._share_a_purpose(days, by_tags=by_tags) for days in (first_day, "true"))

    def _purpose(self, days: str = "true", *, by_tags: bool = False) -> str:
        """The columns that say what a charge is for. Only what both sides name can tell them apart."""
        [(table, _), *_] = self._files
        identity = [f"identity_{at}" for at in range(len(raw_tables()[table].charges.identity_sql))]
        names = ["account", "service", *identity, *(["tags"] if by_tags else [])]
        counts = ", ".join(f"count({name}) > 0" for name in names)
        filled = self._ask(f"select {counts} from charges group by is_lost", days)
        return ", ".join(["usage_date", *(f"lower({name})" for name, *sides in zip(names, *filled) if all(sides))])  # noqa: B905

    def _unmatched(self, key: str) -> tuple[Decimal, Decimal]:
        """The positive cost of the rows that only the losing side has, and of those that only the other has."""
        query = f"""
            select coalesce(sum(greatest(fall, 0)) filter (fewer > 0), 0),
                coalesce(sum(greatest(-fall, 0)) filter (fewer < 0), 0)
            from (
                select sum(if(is_lost, 1, -1)) as fewer, sum(if(is_lost, 1, -1) * greatest(cost, 0)) as fall
                from charges
                group by {key}
            )
        """
        [(lost, gained)] = self._ask(query)
        return lost, gained

    def _share_a_purpose(self, days: str, *, by_tags: bool) -> bool:
        key = self._purpose(days, by_tags=by_tags)
        paid = f"from charges group by hash({key}) having bool_or(is_lost) and bool_or(not is_lost)"
        # Free lines prove little, unless there are no others.
        free = "true" if not self.totals.positive_before else "bool_or(cost <> 0)"
        return bool(self._ask(f"select 1 {paid} and {free} limit 1", days))

    def _shares_over_half(self, key: str, where: str = "true") -> bool:
        """Of the smaller side's charges and money."""
        query = f"""
            select
                2 * sum(least(lost, gained)) > least(sum(lost), sum(gained))
                and 2 * sum(least(lost, gained) * money) >= least(sum(lost * money), sum(gained * money))
            from (
                select count_if(is_lost) as lost, count_if(not is_lost) as gained, any_value(abs(cost))::double as money
                from charges
                where {where}
                group by {key}
            )
        """
        [(answer,)] = self._ask(query)
        return bool(answer)

    @cached_property
    def _files(self) -> list[tuple[str, Sequence[str]]]:
        """The parts of both sides, by raw table."""
        return self._change.engine.execute(
            "select sources.raw_table, list(distinct part_id) from contested"
            " inner join slices using (source, scope, usage_date) inner join sources using (source) group by all"
        ).fetchall()

    def _ask(self, query: str, days: str = "true") -> list[Any]:
        """Run a query on `charges`, the rows of both sides."""
        charges = " union all by name ".join(self._charges_sql(table, parts, days) for table, parts in self._files)
        return self._change.engine.execute(f"with charges as not materialized ({charges}) {query}").fetchall()

    def _charges_sql(self, table: str, parts: Sequence[str], days: str) -> str:
        charges = raw_tables()[table].charges
        files = ", ".join(literal(self._change.folder.find(rows_file(part))) for part in parts)
        identity = "".join(f", ({sql})::varchar as identity_{at}" for at, sql in enumerate(charges.identity_sql))
        return f"""
            select * exclude (part_id, scope)
            from (
                select
                    part_id, scope, usage_date, row_hash, ({charges.net_cost_sql})::decimal(38, 9) as cost,
                    ({charges.service_sql})::varchar as service, ({charges.tags_sql})::varchar as tags{identity}
                from read_parquet([{files}], hive_partitioning = false)
                where {days}
            )
            inner join (
                select distinct
                    is_lost, part_id, scope, usage_date,
                    nullif(contested.account_id, getvariable('all_accounts')) as account
                from contested inner join slices using (source, scope, usage_date)
            ) using (part_id, scope, usage_date)
        """
