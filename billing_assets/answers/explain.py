"""Why charges have the owners that they have. The values are the built ones: this only names what gave them."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from billing_assets.answers.analyses import Period, Record, as_json_rows, ask
from billing_assets.answers.rules import Rule
from billing_assets.warehouse.interface import Warehouse

_RULED_FIELDS = ("env", "app", "attributed_service")
_SOURCES = {
    "rule": "a rule that has changed since",
    "catch_all": "a catch-all that has changed since",
    "tag": "its tag",
    "account": "the account map",
    "default": "the default",
}


@dataclass(frozen=True)
class Decision:
    field: str
    value: str | None
    reason: str


@dataclass(frozen=True)
class Match:
    rule: Rule
    outcome: str


@dataclass(frozen=True)
class Part:
    split_id: str
    method: str
    app: str
    cost_usd: Decimal


@dataclass(frozen=True)
class Charges:
    """Lines that are alike in what they are and who owns them."""

    described: Record  # vendor, account_id, service, sku and resource_id, among others
    tags: dict[str, object]
    labels: dict[str, list[str]]  # every value that these lines have
    days: set[date]
    line_count: int
    decisions: list[Decision]
    matches: list[Match]
    first_rows: dict[str, int]  # by source file, the newest usage first
    parts: list[Part]


@dataclass(frozen=True)
class Explanation:
    largest: list[Charges]
    group_count: int
    total_usd: Decimal | None


def explain(
    warehouse: Warehouse, filters: Mapping[str, str | None], period: Period, most: int, owner_keys: Collection[str]
) -> Explanation:
    rows = ask(warehouse, "explain_charges", period, most=most, **filters)
    if not rows:
        return Explanation([], 0, None)
    groups: dict[int, list[Record]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row["place"], -row["usage_date"].toordinal(), row["source_file"])):
        groups[row["place"]].append(row)
    found = Period(min(row["usage_date"] for row in rows), max(row["usage_date"] for row in rows))
    subjects = as_json_rows({"subject": subject} for subject in {row["subject"] for row in rows})
    rules: dict[str, list[Rule]] = defaultdict(list)
    for record in ask(warehouse, "explain_rules", found, subjects=subjects):
        rules[record["subject"]].append(Rule.of(record))
    splits: dict[tuple[date, str], list[Record]] = defaultdict(list)
    for record in ask(warehouse, "explain_splits", found):
        splits[record["usage_date"], record["source_app"]].append(record)
    largest = [_charges(group, rules, splits, owner_keys) for group in groups.values()]
    return Explanation(largest, rows[0]["group_count"], rows[0]["total_usd"])


def _charges(
    rows: list[Record],
    rules: Mapping[str, list[Rule]],
    splits: Mapping[tuple[date, str], list[Record]],
    owner_keys: Collection[str],
) -> Charges:
    first, tags = rows[0], json.loads(rows[0]["tags"])
    in_effect = [sorted(rule for rule in rules[row["subject"]] if row["usage_date"] in rule.period) for row in rows]
    deciders = {
        field: {rule for matching in in_effect if (rule := _decider(field, first, matching))} for field in _RULED_FIELDS
    }
    active = {rule for matching in in_effect for rule in matching}
    first_rows: dict[str, int] = {}
    for row in rows:
        first_rows[row["source_file"]] = min(row["first_row"], first_rows.get(row["source_file"], row["first_row"]))
    return Charges(
        described=first,
        tags=dict(sorted(tags.items())),
        labels=_labels(rows),
        days={row["usage_date"] for row in rows},
        line_count=sum(row["line_count"] for row in rows),
        decisions=[
            *(Decision(field, first[field], _reason(field, first, deciders[field])) for field in _RULED_FIELDS),
            Decision("owner", first["owner"], _owner_reason(first["owner"], tags, owner_keys)),
            Decision("org_unit_id", first["org_unit_id"], _org_unit_reason(first["is_account_mapped"])),
        ],
        matches=[
            Match(rule, _outcome(rule, deciders) if rule in active else "not in effect on these days")
            for rule in sorted({rule for row in rows for rule in rules[row["subject"]]})
        ],
        first_rows=first_rows,
        parts=_parts(rows, splits),
    )


def _labels(rows: list[Record]) -> dict[str, list[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for document in {row["labels"] for row in rows}:
        for key, value in json.loads(document).items():
            if value is not None:
                values[key].add(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return {key: sorted(values[key]) for key in sorted(values)}


def _decider(field: str, line: Record, matching: list[Rule]) -> Rule | None:
    """The best rule, of the kind that the line names as its source, that assigns the line's value."""
    source = line.get(f"{field}_source")
    givers = [
        rule
        for rule in matching
        if rule.assignments.get(field) == line[field] and source in (None, "catch_all" if rule.is_catch_all else "rule")
    ]
    return min(givers, key=lambda rule: rule.is_catch_all, default=None)


def _reason(field: str, line: Record, deciders: set[Rule]) -> str:
    if deciders:
        return ", ".join(f"{'catch-all' if rule.is_catch_all else 'rule'} {rule.rule_id}" for rule in sorted(deciders))
    return _SOURCES[line.get(f"{field}_source", "default")]


def _owner_reason(owner: str | None, tags: Mapping[str, object], owner_keys: Collection[str]) -> str:
    def fold(key: str) -> str:
        return "".join(filter(str.isalnum, key.lower()))

    if owner is None:
        return "no tag, account or org unit names one"
    is_tagged = any(fold(key) in map(fold, owner_keys) and str(value).strip() == owner for key, value in tags.items())
    return _SOURCES["tag"] if is_tagged else "the account map, or its org unit"


def _org_unit_reason(is_account_mapped: bool) -> str:
    return _SOURCES["account"] if is_account_mapped else "the account is not in the account map"


def _outcome(rule: Rule, deciders: Mapping[str, set[Rule]]) -> str:
    return ", ".join(
        f"won {field}" if rule in deciders[field] else f"lost {field} (would give {value})"
        for field, value in rule.assignments.items()
    )


def _parts(rows: list[Record], splits: Mapping[tuple[date, str], list[Record]]) -> list[Part]:
    moved: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)
    for row in rows:
        for split in splits[row["usage_date"], row["app"]]:
            share = split["attribution_weight"] * (row["cost_usd"] or 0)
            moved[split["split_id"], split["attribution_method"], split["app"]] += share
    return [Part(*target, cost) for target, cost in sorted(moved.items())]
