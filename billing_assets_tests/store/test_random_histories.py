"""The store against a plain reading of the rules, over seeded histories of loads and unloads."""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from billing_assets.errors import Refusal
from billing_assets_tests.store.bills import LAB, SHOP, cur, joined

DAYS = range(1, 6)


@dataclass
class Bill:
    id: str
    rows: list[tuple[str, int, int]]  # account, day, amount
    exported_at: datetime | None

    @property
    def days(self):
        return range(min(day for _, day, _ in self.rows), max(day for _, day, _ in self.rows) + 1)


def expected(bills):
    totals = Counter()
    for account in (SHOP, LAB):
        for day in DAYS:
            rivals = [bill for bill in bills if day in bill.days and any(row[0] == account for row in bill.rows)]
            latest = max((bill.exported_at for bill in rivals if bill.exported_at), default=None)
            rivals = [bill for bill in rivals if bill.exported_at in (None, latest)]
            for winner in sorted(rivals, key=lambda bill: bill.days[-1])[-1:]:
                totals[account, day] += sum(row[2] for row in winner.rows if row[:2] == (account, day))
    return dict(+totals)


def random_rows(chance, earlier, step):
    """Most are restatements, which repeat rows. One amount is new, so that no two bills are the same."""
    rows = [row for row in chance.choice(earlier).rows if chance.random() < 0.8] if earlier else []
    amounts = [100 + step, *(chance.randint(1, 3) for _ in range(chance.randint(0, 3)))]
    return rows + [(chance.choice((SHOP, LAB)), chance.choice(DAYS), amount) for amount in amounts]


@pytest.mark.parametrize(("seed", "keep", "timed"), [(0, 0, False), (1, 1, False), (3, 0, True), (5, 99, True)])
def test_any_history_leaves_what_the_rules_say(desk, seed, keep, timed):
    chance, bills, folders = random.Random(seed), [], []
    desk.keep(keep)
    totals, digests = {}, {}
    for step in range(12):
        action = chance.choices(("deliver", "repeat", "unload"), (6, 1, 2))[0] if bills else "deliver"
        if action == "deliver":
            rows = random_rows(chance, bills, step)
            time = datetime(2026, 4, 1, chance.randint(0, 3), tzinfo=UTC) if timed and step % 3 else None
            parts = filter(None, (rows[: (cut := chance.randint(0, len(rows)))], rows[cut:]))
            files = {
                f"run{step}/cur-{number:05}.csv": joined(*(cur({day: amount}, who) for who, day, amount in part))
                for number, part in enumerate(parts, start=1)
            }
            try:
                [delivery] = desk.deliver(files, exported_at=time).taken
            except Refusal as refusal:
                assert "is in doubt" in str(refusal)  # noqa: PT017
                continue
            bills.append(Bill(delivery.id, rows, time))
            folders.append((f"run{step}", time))
        elif action == "unload":
            gone = chance.choice(desk.store.deliveries())
            bills = [bill for bill in bills if bill.id != gone.id]
            for pruned in desk.store.unload(gone.id).pruned:
                folder, time = next(entry for entry in folders if f"/{entry[0]}/" in pruned.name)
                desk.load(folder, exported_at=time)
        else:
            folder, time = chance.choice(folders)
            desk.load(folder, exported_at=time, is_watching=True)

        before, totals = totals, desk.totals("slices.account_id", "day(usage_date)")
        assert totals == expected(bills)
        old_digests, digests = digests, {day.day: digest for day, digest in desk.store.day_digests().items()}
        assert set(digests) == {day for _, day in totals}
        for account, day in before | totals:
            if before.get((account, day)) != totals.get((account, day)):
                assert old_digests.get(day) != digests.get(day)
