"""What it means that a new delivery meets others: they add up, it restates them, or only the user can tell."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from billing_assets.errors import Refusal
from billing_assets.ingest.store.contest import Contest
from billing_assets.ingest.store.double_counts import DoubleCount, double_counts
from billing_assets.ingest.store.doubts import Doubt, causes_of_doubt, may_be_an_old_copy
from billing_assets.ingest.store.ranking import Ranking
from billing_assets.ingest.store.records import Delivery, Ruling
from billing_assets.ingest.store.report import Displacement

_A_TABLE = "a table under [sources]"


@dataclass(frozen=True)
class Meeting:
    """The cells that one source takes from another."""

    winner: int
    loser: int
    reason: str  # newer, tie, fuller, correction or next run
    lane: str
    is_batch: bool
    takes_snapshots: bool
    shares_a_slice: bool
    first_difference: date | None
    positive_cost: Decimal
    changed_cost: Decimal

    @property
    def is_an_open_tie(self) -> bool:
        return self.reason == "tie" and self.first_difference is not None


class Verdicts:
    """On one ranking. Where `are_final` is false they have changed the catalog, which must be ranked again."""

    def __init__(self, ranking: Ranking, load: int | None) -> None:
        self._ranking, self._change, self._load = ranking, ranking.change, load
        self._meetings = [Meeting(*row) for row in self._change.run_sql("new_meetings").fetchall()]
        self.are_final = True
        self.doubts: list[Doubt | DoubleCount] = []
        self.displacements: list[Displacement] = []
        self.remarks: dict[str, str] = {}  # by delivery
        for meeting in [meeting for meeting in self._meetings if self._adds_up(meeting)]:
            self._put_beside(meeting)
        for meetings in self._takeovers() if self.are_final else ():
            self._weigh(meetings)
        for found in double_counts(ranking) if self.are_final and not self.doubts else ():
            if found.delivery.is_compared:
                self.remarks[found.delivery.id] = found.warning
            else:
                self.doubts.append(found)

    def refuse_ties(self) -> None:
        for meeting in self._meetings:
            one, other = self._sides(meeting)
            if meeting.is_an_open_tie and one and other and other.sequence == self._load:
                amounts = self._contest([meeting]).totals.amounts
                both = ", and ".join(f"{new:,.2f} and {old:,.2f} {currency}" for currency, old, new in amounts)
                raise Refusal(
                    f"{one.name} and {other.name} differ on {meeting.first_difference} for the same account,"
                    " and nothing tells which is newer."
                    f" They have {both}.\n"
                    "Load them one at a time, the newest last, with `--replace` if it must remove much."
                    " If they hold different charges, use `billing load --add`."
                )

    def _adds_up(self, meeting: Meeting) -> bool:
        winner, loser = self._sides(meeting)
        if not (winner and loser) or meeting.reason not in ("newer", "tie") or meeting.takes_snapshots:
            return False
        if self._is_added(winner, loser):
            return meeting.is_an_open_tie or not self._is_next_version(self._contest([meeting]), winner, loser)
        may_be_another_scope = (
            meeting.is_batch
            or _are_two_exports(winner, loser)
            or Ruling.COUNT in (winner.ruling, loser.ruling)
            or (bool(winner.beside or loser.beside) and winner.ruling is not Ruling.REPLACE and not winner.covers)
        )
        if not may_be_another_scope or meeting.shares_a_slice:
            return False
        contest = self._contest([meeting])
        return contest.totals.rows_before > 0 and contest.are_strangers(by_tags=meeting.is_batch)

    def _is_next_version(self, contest: Contest, winner: Delivery, loser: Delivery) -> bool:
        """--add does not set a bill beside its own earlier version. Where the user named the file, that takes more."""
        if contest.are_versions():
            return True
        is_named = any(self._is_added(each) and each.is_ruled_by_name for each in (winner, loser))
        carries_on = winner.last_day != loser.last_day and not contest.totals.loses_a_tenth
        return (carries_on or not is_named) and contest.totals.rows_before > 0 and contest.are_for_the_same_things()

    def _takeovers(self) -> list[list[Meeting]]:
        """What each winner takes from all that counted until now, and apart from that, from each new delivery."""
        groups = defaultdict(list)
        for meeting in self._meetings:
            if not meeting.takes_snapshots:  # their sums are no cost
                loser = None if self._counted(meeting) else meeting.loser
                groups[meeting.winner, loser, meeting.lane, meeting.reason == "fuller"].append(meeting)
        return list(groups.values())

    def _weigh(self, meetings: list[Meeting]) -> None:
        first, winner = meetings[0], self._ranking.delivery(meetings[0].winner)
        losers = [self._ranking.delivery(meeting.loser) for meeting in meetings]
        files = [loser for loser in losers if loser]
        repeats = winner is not None and winner.repeats_accounts and not all(each.repeats_accounts for each in files)
        if not (self._counted(first) or repeats or any(each.changed_cost for each in meetings)):
            return
        contest = self._contest(meetings)
        if not contest.totals.rows_before:
            return
        displacement = contest.displacement(winner, [loser.name if loser else _A_TABLE for loser in losers])
        if winner and self._counted(first):
            self.displacements.append(displacement)

        if not winner or first.reason == "fuller":
            if contest.totals.loses_a_tenth and not any(each.is_extract for each in files):
                self._remark(winner or files[0], displacement)
        elif first.reason == "correction" or winner.ruling in (Ruling.REPLACE, Ruling.COUNT):
            return
        elif winner.is_vouched_for and (current := self._copied_from(winner, files)):
            old_copy = "it may be an old copy: it lies elsewhere, states no time, and has no later day"
            self._doubt(meetings, Doubt(winner, current, displacement, old_copy))
        elif winner.is_vouched_for:
            self._weigh_vouched_for(contest, winner, files, displacement)
        elif repeats:
            self._doubt(meetings, Doubt(winner, files[0], displacement, "it repeats them without their account"))
        elif cause := _cause_of_doubt(contest, meetings, winner, files):
            # An earlier release took it. It goes on counting unless lines went missing.
            if self._load is None and not contest.drops_lines():
                self._remark(winner, displacement)
            else:
                self._doubt(meetings, Doubt(winner, files[0], displacement, cause))
        elif any(each.sequence > winner.sequence and not each.is_compared for each in files):
            self._weigh_late(contest, winner, files[0], displacement)
        elif self._removes_notably(contest, first, winner):
            self._remark(winner, displacement)

    def _copied_from(self, run: Delivery, losers: list[Delivery]) -> Delivery | None:
        """The run that counted until this load, if the new one may be older."""
        counted = [each for each in losers if each.is_compared and run.export and run.sequence == self._load]
        return next((each for each in counted if may_be_an_old_copy(run, each)), None)

    def _weigh_late(self, contest: Contest, winner: Delivery, late: Delivery, displacement: Displacement) -> None:
        """A file that was loaded after the one that beats it."""
        if contest.only_removes():
            fault = "only leaves charges out"
        elif contest.totals.empties_last_day:
            fault = f"has nothing for {contest.totals.last_day}"
        else:
            return
        self.remarks[late.id] = (
            f"{winner.name} looks newer and replaces {displacement}, but {fault}. Use"
            f" `billing load --replace {late.id}` to count the fuller one, or `billing unload` it."
        )

    def _removes_notably(self, contest: Contest, meeting: Meeting, winner: Delivery) -> bool:
        if contest.drops_a_whole_kind() or (contest.totals.thinner_days > 1 and contest.drops_a_tenth()):
            return True
        # A batch is never restated, so there new days are no excuse.
        has_no_news = meeting.is_batch or contest.totals.rows_after == winner.rows
        return self._counted(meeting) and has_no_news and contest.only_removes()

    def _weigh_vouched_for(
        self, contest: Contest, winner: Delivery, losers: list[Delivery], displacement: Displacement
    ) -> None:
        if not contest.totals.loses_a_tenth:
            return
        is_other_export = all(_are_two_exports(winner, loser) for loser in losers)
        if is_other_export and not winner.is_extract and any(causes_of_doubt(contest, winner, losers)):
            self._revise(replace(winner, is_extract=True))
        elif losers[0].sequence <= winner.sequence:
            self._remark(winner, displacement)

    def _doubt(self, meetings: list[Meeting], doubt: Doubt) -> None:
        if self._is_added(doubt.winner, doubt.loser) and all(meeting.reason != "next run" for meeting in meetings):
            for meeting in meetings:
                self._put_beside(meeting)
        else:
            self.doubts.append(doubt)

    def _remark(self, delivery: Delivery, displacement: Displacement) -> None:
        if not delivery.ruling:
            winner = delivery.name if delivery.id == displacement.delivery_id else _A_TABLE.capitalize()
            self.remarks[delivery.id] = (
                f"{winner} replaced {displacement}. If that is right, `billing load --replace {delivery.id}` ends this"
                " warning."
            )

    def _put_beside(self, meeting: Meeting) -> None:
        sides = [side for side in self._sides(meeting) if side]
        for one, other in (sides, reversed(sides)):
            self._revise(replace(one, beside=(*(id_ for id_ in one.beside if id_ in self._ranking.ids), other.id)))

    def _revise(self, delivery: Delivery) -> None:
        self._change.put(delivery)
        self.are_final = False

    def _is_added(self, *deliveries: Delivery) -> bool:
        return any(each.ruling is Ruling.ADD and each.sequence == self._load for each in deliveries)

    def _counted(self, meeting: Meeting) -> bool:
        """Whether the cells that are lost counted until now."""
        loser = self._ranking.delivery(meeting.loser)
        return loser is None or loser.is_compared

    def _sides(self, meeting: Meeting) -> tuple[Delivery | None, Delivery | None]:
        return self._ranking.delivery(meeting.winner), self._ranking.delivery(meeting.loser)

    def _contest(self, meetings: list[Meeting]) -> Contest:
        return Contest(self._change, "contest", winner=meetings[0].winner, losers=[each.loser for each in meetings])


def _cause_of_doubt(contest: Contest, meetings: list[Meeting], winner: Delivery, losers: list[Delivery]) -> str | None:
    changed = sum(each.changed_cost for each in meetings)
    if changed and any(each.is_batch for each in meetings) and contest.each_lacks_charges():
        return "each has charges of the same batch that the other lacks, so only an extract that holds both is right"
    changes_much = 10 * changed > sum(each.positive_cost for each in meetings)
    return next(causes_of_doubt(contest, winner, losers), None) if changes_much else None


def mark_repeats_without_accounts(ranking: Ranking) -> bool:
    """A file that names no account, but has another's charges, stands for all accounts. Returns whether one does."""
    change, found = ranking.change, False
    for unnamed, named in change.run_sql("without_accounts").fetchall():
        delivery = change.catalog.deliveries[ranking.ids[unnamed]]
        is_settled = delivery.repeats_accounts or (delivery.is_compared and delivery.ruling is Ruling.ADD)
        if (
            not is_settled
            and Contest(change, "contest_without_accounts", unnamed=unnamed, named=named).repeats_amounts()
        ):
            change.put(replace(delivery, repeats_accounts=True))
            found = True
    return found


def _are_two_exports(one: Delivery, other: Delivery) -> bool:
    """Manifests say so."""
    return all(each.is_vouched_for and each.export for each in (one, other)) and one.export != other.export
