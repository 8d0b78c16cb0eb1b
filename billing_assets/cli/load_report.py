"""Says what a load did."""

from collections import defaultdict
from collections.abc import Sequence

from billing_assets.cli.console import say
from billing_assets.ingest.store.records import Delivery, Piece
from billing_assets.ingest.store.report import Entry, LoadReport, Outcome, span

_MOST_DELIVERIES = 10
_MOST_NAMES = 5


def print_load_report(report: LoadReport) -> None:
    """Each delivery by name, or where there are many, one line for each kind."""
    known = [entry for entry in report.entries if entry.outcome is Outcome.KNOWN]
    news = [entry for entry in report.entries if entry.outcome is not Outcome.KNOWN]
    for entries in (news, known):
        if len(entries) > _MOST_DELIVERIES:
            _print_by_kind(entries)
            for line in report.replacements(entries):
                say(line)
        else:
            for entry in entries:
                say(f"{_names(entry.files)}: {entry.outcome}\n  {describe(entry.delivery)}")
                for displacement in report.displacements:
                    if displacement.delivery_id == entry.delivery.id:
                        say(f"  replaces {displacement}")

    by_reason = defaultdict(list)
    for file in report.skipped:
        by_reason[file.reason].append(file.label)
    for reason, labels in by_reason.items():
        say(f"{_names(labels)}: skipped, {reason}")
    for note in report.notes:
        say(note)
    _print_totals(report)
    if not report.entries:
        say("Found no billing exports to load.")


def _print_totals(report: LoadReport) -> None:
    """Of the months that had cost already. A new month displaces nothing."""
    for total in report.moved:
        if total.before:
            say(str(total))


def _print_by_kind(entries: list[Entry]) -> None:
    kinds = defaultdict(list)
    for entry in entries:
        kinds[entry.delivery.layout, entry.outcome].append(entry)
    for (layout, outcome), same in sorted(kinds.items()):
        days = [day for entry in same for day in (entry.delivery.first_day, entry.delivery.last_day) if day]
        files, rows = sum(len(entry.files) for entry in same), sum(entry.delivery.rows for entry in same)
        facts = [counted(files, "file"), counted(rows, "row"), *([span(min(days), max(days))] if days else [])]
        say(f"{layout}, {', '.join(facts)}: {outcome}")


def _names(labels: Sequence[str]) -> str:
    more = len(labels) - _MOST_NAMES
    return ", ".join(labels[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def print_copied(pieces: list[Piece]) -> None:
    rows: dict[str, int] = defaultdict(int)
    for piece in pieces:
        rows[piece.table.rstrip("0123456789") + "*" if piece.shard else piece.table] += piece.rows
    for table, count in rows.items():
        say(f"{table}: read {counted(count, 'row')} from the partitions that changed")


def describe(delivery: Delivery) -> str:
    facts = [f"{delivery.layout} ({delivery.variant})" if delivery.variant else delivery.layout]
    facts.append(counted(delivery.rows, "row") + (f" in {parts} parts" if (parts := len(delivery.members)) > 1 else ""))
    if delivery.first_day and delivery.last_day:
        facts.append(span(delivery.first_day, delivery.last_day))
    return ", ".join((*facts, f"delivery {delivery.id}"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
