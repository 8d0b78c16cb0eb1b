"""Finds money that would count twice, where ranking sees no rivals and so displaces nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from billing_assets.ingest.store.contest import Contest
from billing_assets.ingest.store.ranking import Ranking
from billing_assets.ingest.store.records import Delivery, Ruling
from billing_assets.ingest.store.report import before_and_after, span
from billing_assets.ingest.vendors import layouts, raw_tables


@dataclass(frozen=True)
class DoubleCount:
    delivery: Delivery
    finding: str
    way_out: str

    @property
    def refusal(self) -> str:
        return f"{self.delivery.name} is in doubt. {self.finding}\n{self._ways_out('')}"

    @property
    def remark(self) -> str:
        return self._standing("is held back")

    @property
    def warning(self) -> str:
        return self._standing("may count twice")

    def _standing(self, state: str) -> str:
        name = f" {self.delivery.id}"
        return f"{self.delivery.name} {state}. {self.finding} {self._ways_out(name)} `billing unload{name}` drops it."

    def _ways_out(self, name: str) -> str:
        return f"{self.way_out} If they are other charges, use `billing load --add{name}`."


def double_counts(ranking: Ranking) -> Iterator[DoubleCount]:
    for found in (*_joined_downloads(ranking), *_copies_under_another_scope(ranking), *_monthly_sums(ranking)):
        if not found.delivery.is_vouched_for and found.delivery.ruling not in (Ruling.ADD, Ruling.COUNT):
            yield found


def _joined_downloads(ranking: Ranking) -> Iterator[DoubleCount]:
    catalog = ranking.change.catalog
    for delivery in catalog.uncompared():
        rules = raw_tables()[delivery.table].rules
        days = [day for member in delivery.members for day in catalog.parts[member.part].doubled_days]
        if days and not (rules.is_typed or rules.takes_snapshots or delivery.ruling):
            yield DoubleCount(
                delivery,
                f"It has every row twice on {len(set(days))} days, {span(min(days), max(days))}.",
                "If it was joined from two downloads, load those in its place.",
            )


def _copies_under_another_scope(ranking: Ranking) -> Iterator[DoubleCount]:
    change = ranking.change
    for later, earlier, differ_in_period in change.run_sql("twin_cells").fetchall():
        pair = {"later": later, "earlier": earlier}
        # A late charge may well equal one of the period before. A copy also repeats the rest of the file.
        if differ_in_period and not Contest(change, "contest_of_twins", whole=True, **pair).repeats_charges():
            continue
        contest = Contest(change, "contest_of_twins", whole=False, **pair)
        if contest.repeats_charges():
            copy, original = (change.catalog.deliveries[ranking.ids[source]] for source in (later, earlier))
            totals = contest.totals
            yield DoubleCount(
                copy,
                f"It repeats charges of {original.name} for {span(totals.first_day, totals.last_day)} under another"
                " payer, billing period, export time or tags, so both would count"
                f" ({before_and_after([(name, old, old + new) for name, old, new in totals.amounts])}).",
                "If one is a copy that lost a column or part of one, keep only the other.",
            )


def _monthly_sums(ranking: Ranking) -> Iterator[DoubleCount]:
    """A saved reply with several months on their 1sts is refused as it is read. One month shows only beside days."""
    change = ranking.change
    ways_out = {layout.name: layout.how_to_ask_by_day for layout in layouts()}
    for source, delivery in enumerate(change.catalog.deliveries[id_] for id_ in ranking.ids):
        day, way_out = delivery.first_day, ways_out.get(delivery.layout)
        if not (way_out and day and day.day == 1 and day == delivery.last_day):
            continue
        is_reply = any(".json" in change.catalog.parts[member.part].file_name.lower() for member in delivery.members)
        if is_reply and change.run_sql("outweighs_its_month", source=source).fetchall():
            finding = f"It has rows only on {day}, and far more than the days after, so it seems to sum up that month."
            yield DoubleCount(delivery, finding, way_out)
