"""Railway's quantities, day by day, with the prices and plan fee of the settings."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from billing_assets.errors import Refusal
from billing_assets.ingest.api.client import Api, Reply
from billing_assets.ingest.api.collector import Collector, Gathered, Pull, Row
from billing_assets.ingest.api.days import ONE_DAY, Days, midnight, monthly_cycles
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.vendors.railway import PLAN_FEE, USAGE
from billing_assets.workspace.settings.fetch import RailwayApi

CREDENTIAL = Credential("RAILWAY_API_TOKEN", "a workspace or account token; a project token cannot read usage")
MINUTES_A_MONTH = 43_200

# Backups belong to a project as a whole.
USAGE_QUERY = """
query Usage($workspace: String!, $start: DateTime!, $end: DateTime!) {
  services: usage(
    workspaceId: $workspace, startDate: $start, endDate: $end, includeDeleted: true,
    measurements: [CPU_USAGE, MEMORY_USAGE_GB, DISK_USAGE_GB, NETWORK_TX_GB],
    groupBy: [PROJECT_ID, ENVIRONMENT_ID, SERVICE_ID]
  ) { measurement value tags { projectId environmentId serviceId } }
  backups: usage(
    workspaceId: $workspace, startDate: $start, endDate: $end, includeDeleted: true,
    measurements: [BACKUP_USAGE_GB], groupBy: [PROJECT_ID]
  ) { measurement value tags { projectId } }
}"""
PROJECTS_QUERY = """
query Projects($workspace: String!, $after: String) {
  projects(workspaceId: $workspace, includeDeleted: true, first: 100, after: $after) {
    edges { node { id name services { edges { node { id name } } } environments { edges { node { id name } } } } }
    pageInfo { hasNextPage endCursor }
  }
}"""

Node = TypeVar("Node")


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Fault(Shape):
    message: str


class Envelope(Shape):
    data: dict[str, Any] | None = None
    errors: list[Fault] | None = None


class Place(Shape):
    project_id: str | None = None
    environment_id: str | None = None
    service_id: str | None = None


class Measured(Shape):
    measurement: str
    value: Decimal
    tags: Place


class Usage(Shape):
    services: list[Measured]
    backups: list[Measured]


class PageInfo(Shape):
    has_next_page: bool = False
    end_cursor: str | None = None


class Edge(Shape, Generic[Node]):
    node: Node


class Connection(Shape, Generic[Node]):
    edges: list[Edge[Node]]
    page_info: PageInfo = PageInfo()


class Named(Shape):
    id: str
    name: str


class Project(Named):
    services: Connection[Named]
    environments: Connection[Named]


class Projects(Shape):
    projects: Connection[Project]


@dataclass(frozen=True)
class Price:
    usd: Decimal
    per: int


def _whole_cycles(settings: RailwayApi, days: Days, today: date) -> Days:
    """These days widened to whole billing cycles, since a cycle's usage decides how much of its fee is left."""
    if days.last < settings.plan_start:
        raise Refusal(
            f"Railway's plan starts on {settings.plan_start}, after {days.last}.\n"
            "Ask for later days, or mend fetch.railway.plan_start in billing.toml."
        )
    cycles = list(monthly_cycles(settings.plan_start, days))
    return Days(max(cycles[0].first, settings.plan_start), min(cycles[-1].last, today - ONE_DAY))


def gather(api: Api, pull: Pull[RailwayApi]) -> list[Gathered]:
    settings = pull.settings
    days = _whole_cycles(settings, pull.days, pull.today)
    names = _names(api, settings.workspace_id)
    rows: list[Row] = []
    for cycle in monthly_cycles(settings.plan_start, days):
        shared = {"workspace_id": settings.workspace_id, "cycle_start": cycle.first}
        fee = {"measurement": PLAN_FEE, "quantity": 1, "price_usd": settings.plan_fee, "priced_per": 1}
        rows.append({**shared, "usage_day": cycle.first, **fee})
        for day in Days(cycle.first, min(cycle.last, days.last)):
            rows += ({**shared, "usage_day": day, **row} for row in _usage(api, settings, day, names))
    return [Gathered(rows, days, settings.workspace_id)]


def _prices(settings: RailwayApi) -> dict[str, Price]:
    return {
        "CPU_USAGE": Price(settings.cpu_price, MINUTES_A_MONTH),
        "MEMORY_USAGE_GB": Price(settings.memory_price, MINUTES_A_MONTH),
        "DISK_USAGE_GB": Price(settings.disk_price, MINUTES_A_MONTH),
        "BACKUP_USAGE_GB": Price(settings.disk_price, MINUTES_A_MONTH),
        "NETWORK_TX_GB": Price(settings.egress_price, 1),
    }


def _usage(api: Api, settings: RailwayApi, day: date, names: dict[str | None, str]) -> list[Row]:
    variables = {"workspace": settings.workspace_id, "start": midnight(day), "end": midnight(day + ONE_DAY)}
    usage = _query(api, USAGE_QUERY, variables, Usage)
    used = [measured for measured in usage.services + usage.backups if measured.value]
    prices = _prices(settings)
    if unpriced := {measured.measurement for measured in used} - set(prices):
        raise api.failure(f"it answered with {min(unpriced)}, which was not asked for and has no price")
    return [
        {
            "project_id": measured.tags.project_id,
            "project_name": names.get(measured.tags.project_id),
            "service_id": measured.tags.service_id,
            "service_name": names.get(measured.tags.service_id),
            "environment_name": names.get(measured.tags.environment_id),
            "measurement": measured.measurement,
            "quantity": measured.value,
            "price_usd": prices[measured.measurement].usd,
            "priced_per": prices[measured.measurement].per,
        }
        for measured in used
    ]


def _names(api: Api, workspace_id: str) -> dict[str | None, str]:
    """The names of projects, services and environments, by id."""

    def read(cursor: str | None) -> tuple[list[Project], str | None]:
        page = _query(api, PROJECTS_QUERY, {"workspace": workspace_id, "after": cursor}, Projects).projects
        following = (page.page_info.end_cursor or "") if page.page_info.has_next_page else None
        return [edge.node for edge in page.edges], following

    return {
        named.id: named.name
        for page in api.pages(read)
        for project in page
        for named in (project, *(edge.node for edge in project.services.edges + project.environments.edges))
    }


def _query(api: Api, query: str, variables: dict[str, Any], shape: type[Reply]) -> Reply:
    headers = {"Authorization": f"Bearer {api.token.secret}"}
    body = {"query": query, "variables": variables}
    envelope = api.ask(lambda: api.client.post("/graphql/v2", json=body, headers=headers), Envelope)
    # GraphQL reports faults in a 200, even beside part of the data.
    if envelope.errors:
        message = f"it answered {envelope.errors[0].message!r}"
        raise api.denied(message) if "authoriz" in message.lower() else api.failure(message)
    return api.check(envelope.data, shape)


COLLECTOR = Collector("Railway", CREDENTIAL, USAGE, gather)
