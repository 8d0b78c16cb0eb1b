"""The parts of Cloudflare's replies that are used. The SDK's own models would turn money into floats."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict
from pydantic.alias_generators import to_pascal

# In UTC with no zone, as the raw table keeps them.
Time = Annotated[AwareDatetime, AfterValidator(lambda moment: datetime.astimezone(moment, UTC).replace(tzinfo=None))]


class Record(BaseModel):
    model_config = ConfigDict(extra="allow")

    @property
    def payload(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True)


class ResultInfo(BaseModel):
    total_count: int | None = None
    total_pages: int | None = None


class Envelope(BaseModel):
    success: bool
    errors: list[dict[str, Any]] | None = None
    result: Any = None
    result_info: ResultInfo | None = None


class RatePlan(Record):
    id: str = ""
    public_name: str | None = None


class ZoneName(Record):
    id: str | None = None


class Subscription(Record):
    id: str
    price: Decimal | None = None
    state: str | None = None
    frequency: str | None = None
    current_period_start: Time | None = None
    current_period_end: Time | None = None
    rate_plan: RatePlan = RatePlan()
    zone: ZoneName | None = None

    @property
    def zone_id(self) -> str | None:
        return self.zone.id if self.zone else None


class ZonePlan(Record):
    legacy_id: str | None = None
    name: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    frequency: str | None = None


class Zone(BaseModel):
    id: str
    name: str
    plan: ZonePlan = ZonePlan()


class MeteredSubscription(BaseModel):
    billing_cycle_anchor_timestamp: Time


class UsageInfo(BaseModel):
    covered: bool
    subscriptions: list[MeteredSubscription] | None = None


class Usage(Record):
    model_config = ConfigDict(alias_generator=to_pascal)

    service_name: str
    service_family_name: str | None = None
    charge_description: str | None = None
    subscription_id: str | None = None
    zone_id: str | None = None
    billing_period_start: Time
    charge_period_start: Time
    charge_period_end: Time
    consumed_quantity: Decimal | None = None
    consumed_unit: str | None = None
    billing_currency: str
    contracted_cost: Decimal  # of this charge period alone, unlike the Cumulated fields
