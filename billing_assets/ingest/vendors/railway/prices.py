"""What a measurement costs on a day. The settings hold today's prices, so a day that was pulled keeps its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from importlib.resources import files

from billing_assets.ingest.api.collector import Pull
from billing_assets.ingest.vendors.railway import PLAN_FEE
from billing_assets.workspace.settings.fetch import RailwayApi

MINUTES_A_MONTH = 43_200


@dataclass(frozen=True)
class Price:
    usd: Decimal
    per: int


@dataclass(frozen=True)
class Prices:
    current: Mapping[str, Price]  # by measurement
    landed: Mapping[tuple[str, date], Price]

    def of(self, measurement: str, day: date) -> Price:
        return self.landed.get((measurement, day), self.current[measurement])

    @property
    def days_at_other_prices(self) -> set[date]:
        return {day for (name, day), price in self.landed.items() if self.current.get(name, price) != price}


def read_prices(pull: Pull[RailwayApi]) -> Prices:
    settings = pull.settings
    current = {
        PLAN_FEE: Price(settings.plan_fee, 1),
        "CPU_USAGE": Price(settings.cpu_price, MINUTES_A_MONTH),
        "MEMORY_USAGE_GB": Price(settings.memory_price, MINUTES_A_MONTH),
        "DISK_USAGE_GB": Price(settings.disk_price, MINUTES_A_MONTH),
        "BACKUP_USAGE_GB": Price(settings.disk_price, MINUTES_A_MONTH),
        "NETWORK_TX_GB": Price(settings.egress_price, 1),
    }
    stored = pull.query_stored(files(__package__).joinpath("landed_prices.sql").read_text(encoding="utf-8"))
    landed = {
        (measurement, day): Price(usd, per)
        for workspace_id, measurement, day, usd, per in stored
        if workspace_id == settings.workspace_id and not (pull.reprice and day in pull.days)
    }
    return Prices(current, landed)
