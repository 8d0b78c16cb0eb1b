"""Seeded daily cost with growth, quiet weekends, steps, noise and planted spikes."""

import math
import random
from dataclasses import dataclass
from datetime import date

from billing_assets.build.days import every_day

DAYS = every_day(date(2026, 1, 1), date(2026, 5, 31))
WARM_UP = 28  # days that give every rule its history, and are not scored
RESOURCE_SHARES = {"large": 0.6, "medium": 0.3, "small": 0.1}
SPIKES_PER_SERIES = 3


@dataclass(frozen=True)
class Series:
    name: str
    usual: dict[date, float]
    spikes: dict[date, tuple[str, float]]  # the resource, and what it adds
    step_day: date | None

    def by_resource(self, day: date) -> dict[str, float]:
        costs = {resource: share * self.usual[day] for resource, share in RESOURCE_SHARES.items()}
        if day in self.spikes:
            resource, extra = self.spikes[day]
            costs[resource] += extra
        return costs

    def cost(self, day: date) -> float:
        return sum(self.by_resource(day).values())


def generate(seed: int, count: int) -> list[Series]:
    chance = random.Random(seed)
    return [_one_series(f"service-{number}", chance) for number in range(count)]


def _one_series(name: str, chance: random.Random) -> Series:
    def log_uniform(low: float, high: float) -> float:
        return math.exp(chance.uniform(math.log(low), math.log(high)))

    level, monthly_growth, noise = log_uniform(100, 10_000), chance.uniform(-0.02, 0.12), chance.uniform(0.02, 0.10)
    weekend = chance.uniform(0.3, 0.8) if chance.random() < 0.6 else 1
    step_day, *spike_days = chance.sample(DAYS[WARM_UP:], 1 + SPIKES_PER_SERIES)
    has_step = chance.random() < 0.4
    step = log_uniform(1.2, 2) ** chance.choice([1, 1, -1]) if has_step else 1
    usual = {
        day: level
        * (1 + monthly_growth) ** (number / 30)
        * (weekend if day.weekday() >= 5 else 1)
        * (step if day >= step_day else 1)
        * chance.gauss(1, noise)
        for number, day in enumerate(DAYS)
    }
    spikes = {day: (chance.choice(list(RESOURCE_SHARES)), usual[day] * log_uniform(0.5, 3)) for day in spike_days}
    return Series(name, usual, spikes, step_day if has_step else None)
