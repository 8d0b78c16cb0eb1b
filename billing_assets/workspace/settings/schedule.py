"""The [schedule] table."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, StringConstraints

from billing_assets.workspace.settings.section import Section

DaysBack = Annotated[int, Field(ge=1, le=36500)]
Vendor = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]


class Schedule(Section):
    """What happens unattended."""

    watch_folder: Annotated[str, StringConstraints(min_length=1)] = "inbox"
    """New exports in this folder are loaded by a sensor."""
    settle_seconds: NonNegativeInt = 60
    """Sensors leave an export or a configuration file alone until it has not changed for this long."""
    freshness_days_by_vendor: dict[Vendor, NonNegativeInt] = Field(default={}, examples=[{"resend": 45, "railway": 0}])
    """Replaces checks.freshness_days for these vendors. 0 is for one that you no longer use: it never warns."""
    keep_runs_days: NonNegativeInt = 30
    """The daily run deletes older runs from Dagster's history, unless they hold a day's newest status. 0 keeps all."""
    cloudflare_days_back: DaysBack = 2
    """How far back the daily run looks for changes in Cloudflare tables that another job fills."""
    aws_days_back: DaysBack = 90
    """The same for AWS."""
    gcp_days_back: DaysBack = 14
    """The same for GCP."""
    alibaba_days_back: DaysBack = 7
    """The same for Alibaba."""
    azure_days_back: DaysBack = 40
    """The same for Azure."""

    @property
    def days_back(self) -> dict[str, int]:
        """By vendor."""
        return {name.removesuffix("_days_back"): days for name, days in self if name.endswith("_days_back")}
