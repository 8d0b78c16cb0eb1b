"""Anthropic's cost report, by day, workspace and description."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ConfigDict

from billing_assets.ingest.api.client import Api, Reply
from billing_assets.ingest.api.collector import Collector, Gathered, Pull
from billing_assets.ingest.api.days import ONE_DAY, Days, midnight
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.vendors.anthropic import COST_REPORT
from billing_assets.workspace.settings.fetch import AnthropicApi

CREDENTIAL = Credential("ANTHROPIC_ADMIN_API_KEY", "an Admin API key (sk-ant-admin...), which an admin can create")
API_VERSION = "2023-06-01"
MOST_DAYS_A_PAGE = 31


class Cost(BaseModel):
    model_config = ConfigDict(extra="allow")

    amount: Decimal  # cents
    workspace_id: str | None = None


class Bucket(BaseModel):
    starting_at: datetime
    results: list[Cost]


class ReportPage(BaseModel):
    data: list[Bucket]
    has_more: bool
    next_page: str | None = None


class Organization(BaseModel):
    id: str


class Workspace(BaseModel):
    id: str
    name: str


class WorkspacePage(BaseModel):
    data: list[Workspace]
    has_more: bool
    last_id: str | None = None


def gather(api: Api, pull: Pull[AnthropicApi]) -> list[Gathered]:
    buckets = _buckets(api, pull.days)
    # The Console's CSV has only names. With them, one account map serves both sources.
    names = _workspace_names(api)
    organization = _get(api, "me", {}, Organization).id
    rows = [
        {
            **cost.model_dump(),
            "organization_id": organization,
            "starting_at": bucket.starting_at,
            "workspace": names.get(cost.workspace_id or ""),
        }
        for bucket in buckets
        for cost in bucket.results
    ]
    return [Gathered(rows, pull.days, branch=organization)]


def _buckets(api: Api, days: Days) -> list[Bucket]:
    query = {
        "starting_at": midnight(days.first),
        # Documented as "buckets that end before", so a day is added lest the last be left out.
        "ending_at": midnight(days.last + 2 * ONE_DAY),
        "group_by[]": ["workspace_id", "description"],
        "limit": MOST_DAYS_A_PAGE,
    }

    def read(cursor: str | None) -> tuple[list[Bucket], str | None]:
        page = _get(api, "cost_report", {**query, "page": cursor}, ReportPage)
        return page.data, (page.next_page or "") if page.has_more else None

    buckets = [bucket for page in api.pages(read) for bucket in page if bucket.starting_at.date() in days]
    if len({bucket.starting_at for bucket in buckets}) < len(buckets):
        raise api.failure("the report holds a day twice")
    return buckets


def _workspace_names(api: Api) -> dict[str, str]:
    def read(cursor: str | None) -> tuple[list[Workspace], str | None]:
        page = _get(api, "workspaces", {"include_archived": True, "limit": 1000, "after_id": cursor}, WorkspacePage)
        return page.data, (page.last_id or "") if page.has_more else None

    return {workspace.id: workspace.name for page in api.pages(read) for workspace in page}


def _get(api: Api, resource: str, query: dict[str, Any], shape: type[Reply]) -> Reply:
    headers = {"x-api-key": api.token.secret, "anthropic-version": API_VERSION}
    params = {name: value for name, value in query.items() if value is not None}
    return api.ask(lambda: api.client.get(f"/v1/organizations/{resource}", params=params, headers=headers), shape)


COLLECTOR = Collector("Anthropic", CREDENTIAL, COST_REPORT, gather)
