"""Which days a run builds, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from billing_assets.build.inputs import DELIVERIES, READS_RAW, Inputs, digest
from billing_assets.build.ledger import Ledger

NOT_BUILT, UNFINISHED, MODELS = "not built yet", "the last run did not finish", "the models changed"


@dataclass(frozen=True)
class Request:
    """By default, every day that is out of date."""

    first: date | None = None
    last: date | None = None
    skip_failed: bool = False  # leave out the days that have failed with these very inputs
    force: bool = False  # rebuild views and whole tables, even if nothing has changed
    only: frozenset[date] | None = None  # the days of the range that are wanted, where it has gaps

    @property
    def is_range(self) -> bool:
        return self.first is not None or self.last is not None

    def covers(self, day: date) -> bool:
        return (self.first or date.min) <= day <= (self.last or date.max) and (self.only is None or day in self.only)


@dataclass(frozen=True)
class Plan:
    days: frozenset[date]
    raw_days: frozenset[date]  # those of `days` whose line items are made again
    from_nothing: bool
    with_views: bool
    is_needed: bool


def out_of_date(inputs: Inputs, ledger: Ledger, *, is_built: bool = True) -> dict[date, list[str]]:
    """Each day that is out of date, with the reasons."""
    reasons = {}
    for day in sorted(_known_days(inputs, ledger)):
        if found := _reasons(day, inputs, ledger, is_built):
            reasons[day] = found
    return reasons


def make_plan(inputs: Inputs, ledger: Ledger, request: Request, *, is_built: bool = True) -> Plan:
    stale = out_of_date(inputs, ledger, is_built=is_built)
    from_nothing = not is_built or ledger.models != inputs.models
    if request.is_range:
        days = set(filter(request.covers, _known_days(inputs, ledger)))
        raw_days = set(days)
    else:
        days = {day for day in stale if not (request.skip_failed and has_failed(day, inputs, ledger))}
        raw_days = set()
    if from_nothing:
        # The old tables are dropped, so every day that was good must be in the new ones.
        days |= set(ledger.built)
    is_needed = bool(days) or request.force or request.is_range
    if not is_needed and (from_nothing or ledger.configuration != inputs.configuration):
        is_needed = not (request.skip_failed and ledger.failed_without_days == signature(None, inputs))
    if request.skip_failed and from_nothing and all(has_failed(day, inputs, ledger) for day in days) and days:
        is_needed = False
    days |= ledger.unpublished
    raw_days |= {day for day in days if from_nothing or _must_read_raw(day, stale, ledger)}
    with_views = from_nothing or request.force
    return Plan(frozenset(days), frozenset(raw_days), from_nothing, with_views, is_needed)


def signature(day: date | None, inputs: Inputs) -> str:
    """Everything that could turn a failure into a success."""
    fingerprint = inputs.fingerprints.get(day, {}) if day else {}
    return digest([inputs.models, inputs.configuration, *fingerprint.values()])


def has_failed(day: date, inputs: Inputs, ledger: Ledger) -> bool:
    return ledger.failed.get(day) == signature(day, inputs)


def _known_days(inputs: Inputs, ledger: Ledger) -> set[date]:
    return {*inputs.fingerprints, *ledger.built, *ledger.attempted}


def _reasons(day: date, inputs: Inputs, ledger: Ledger, is_built: bool) -> list[str]:
    if day not in ledger.built or not is_built:
        return [NOT_BUILT]
    if day not in inputs.fingerprints:
        return [DELIVERIES]
    changed = [part for part, value in inputs.fingerprints[day].items() if ledger.built[day].get(part) != value]
    return changed + [MODELS] * (ledger.models != inputs.models) + [UNFINISHED] * (day in ledger.attempted)


def _must_read_raw(day: date, stale: Mapping[date, list[str]], ledger: Ledger) -> bool:
    return ledger.attempted.get(day, False) or bool({NOT_BUILT, *READS_RAW} & set(stale.get(day, ())))
