"""GitHub's usage report, asked for day by day: a wider question may be answered with coarser rows."""

from datetime import date, datetime
from decimal import Decimal

import httpx
from pydantic import BaseModel, ConfigDict, Field

from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.collector import Collector, Gathered, Pull, Row
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.vendors.github import USAGE_REPORT
from billing_assets.workspace.settings.fetch import GitHubApi

# Not GITHUB_TOKEN: Actions and the gh command set that one, to a token that cannot read bills.
CREDENTIAL = Credential(
    "GITHUB_BILLING_TOKEN", 'an owner\'s fine-grained token with the organization permission "Administration: read"'
)
HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


class Item(BaseModel):
    model_config = ConfigDict(extra="allow")

    date: datetime
    net_amount: Decimal = Field(alias="netAmount")


class Report(BaseModel):
    items: list[Item] = Field(alias="usageItems")


def gather(api: Api, pull: Pull[GitHubApi]) -> list[Gathered]:
    return [
        Gathered([row for day in pull.days for row in _rows(api, organization, day)], pull.days, organization)
        for organization in pull.settings.organizations
    ]


def _rows(api: Api, organization: str, day: date) -> list[Row]:
    path = f"/organizations/{organization}/settings/billing/usage"
    headers = {**HEADERS, "Authorization": f"Bearer {api.token.secret}"}

    def read(cursor: str | None) -> tuple[list[Item], str | None]:
        params = httpx.QueryParams({"year": day.year, "month": day.month, "day": day.day}).merge(cursor)
        response = api.send(lambda: api.client.get(path, params=params, headers=headers))
        link = response.links.get("next")
        # Only the link's query is used, so the token goes to no other address.
        return api.read(response, Report).items, link["url"].partition("?")[2] if link else None

    items = [item for page in api.pages(read) for item in page]
    if strays := [item for item in items if item.date.date() != day]:
        raise api.failure(f"asked for {day}, it answered with usage of {strays[0].date.date()}")
    return [{**item.model_dump(by_alias=True), "organizationName": organization} for item in items]


COLLECTOR = Collector("GitHub", CREDENTIAL, USAGE_REPORT, gather)
