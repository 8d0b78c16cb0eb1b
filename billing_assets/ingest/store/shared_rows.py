"""Finds the files that are named as parts of one export, but repeat each other's charges."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from billing_assets.ingest.store.change import Change, read_sql
from billing_assets.ingest.store.folder import rows_file
from billing_assets.ingest.store.records import Delivery
from billing_assets.ingest.vendors import raw_tables


@dataclass(frozen=True)
class _Repeated:
    """Charges of one day that the same parts hold equally often."""

    day: date
    copies: Mapping[str, int]  # by part
    charges: int
    money: float


class SharedRows:
    def __init__(self, change: Change, delivery: Delivery) -> None:
        cost = raw_tables()[delivery.table].charges.net_cost_sql
        files = {"parts": [str(change.folder.find(rows_file(member.part))) for member in delivery.members]}
        repeated = change.engine.execute(read_sql("shared_rows").format(cost=cost), files).fetchall()
        self._repeated: dict[str, list[_Repeated]] = defaultdict(list)
        for each in (_Repeated(*row) for row in repeated):
            for part in each.copies:
                self._repeated[part].append(each)
        self._days: dict[str, dict[date, int]] = defaultdict(dict)
        self._money: dict[str, float] = defaultdict(float)
        sizes = (
            f"select part_id, usage_date, count(*), coalesce(sum(abs({cost})), 0)::double"
            " from read_parquet($parts, hive_partitioning = false) group by all"
        )
        for part, day, rows, money in change.engine.execute(sizes, files).fetchall() if repeated else ():
            self._days[part][day] = rows
            self._money[part] += money

    def share(self, part: str, others: Collection[str]) -> float:
        """How much of the part the others hold: of its charges or of its money, whichever is less."""
        charges, money = 0, 0.0
        for each in self._repeated[part]:
            copies = min(each.copies[part], sum(count for other, count in each.copies.items() if other in others))
            charges += copies * each.charges
            money += copies * each.money
        if not charges:
            return 0
        of_money = round(money / self._money[part], 9) if self._money[part] else 1
        return min(charges / sum(self._days[part].values()), of_money)

    def repeats_whole_days(self, part: str, other: str) -> bool:
        """Whether the two say just the same of every day that both have, as downloads of overlapping ranges do."""
        shared: Counter[date] = Counter()
        for each in self._repeated[part]:
            shared[each.day] += min(each.copies[part], each.copies.get(other, 0)) * each.charges
        common = self._days[part].keys() & self._days[other].keys()
        shorter, longer = sorted(max(self._days[each], default=date.min) for each in (part, other))
        if len(common) > 1 and shorter < longer:
            common.discard(shorter)  # it was not over at the first download
        return bool(common) and all(shared[day] == self._days[part][day] == self._days[other][day] for day in common)
