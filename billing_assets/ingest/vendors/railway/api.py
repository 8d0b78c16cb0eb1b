"""Railway's quantities, day by day, with their prices, each cycle's plan fee and what was invoiced for it."""

from datetime import date
from decimal import Decimal
from typing import Generic, TypeVar

from billing_assets.errors import Refusal
from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.collector import Collector, Gathered, Pull, Row
from billing_assets.ingest.api.days import ONE_DAY, Days, midnight, monthly_cycles
from billing_assets.ingest.api.token import Credential
from billing_assets.ingest.vendors.railway import INVOICE, PLAN_FEE, USAGE
from billing_assets.ingest.vendors.railway.graphql import Shape, query
from billing_assets.ingest.vendors.railway.invoices import Customer, read_customer
from billing_assets.ingest.vendors.railway.prices import Price, Prices, read_prices
from billing_assets.workspace.settings.fetch import RailwayApi

CREDENTIAL = Credential("RAILWAY_API_TOKEN", "a workspace or account token; a project token cannot read usage")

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
    prices = read_prices(pull)
    if kept := [day for day in prices.days_at_other_prices if day in days]:
        api.progress(f"Days up to {max(kept)} keep the prices that they were pulled with. --reprice changes them.")
    names = _names(api, settings.workspace_id)
    cycles = list(monthly_cycles(settings.plan_start, days))
    rows = {cycle: [_priced(PLAN_FEE, cycle.first, 1, prices.of(PLAN_FEE, cycle.first))] for cycle in cycles}
    for cycle in cycles:
        for day in Days(cycle.first, min(cycle.last, days.last)):
            rows[cycle] += _usage(api, settings.workspace_id, day, names, prices)
    if ended := [cycle for cycle in cycles if cycle.last in days]:
        customer = read_customer(api, settings.workspace_id)
        for cycle in ended:
            rows[cycle] += _invoice(api, customer, cycle, prices)
    landed = [
        {"workspace_id": settings.workspace_id, "cycle_start": cycle.first, **row}
        for cycle in cycles
        for row in rows[cycle]
    ]
    return [Gathered(landed, days, settings.workspace_id)]


def _priced(measurement: str, day: date, quantity: Decimal | int, price: Price) -> Row:
    return {
        "usage_day": day,
        "measurement": measurement,
        "quantity": quantity,
        "price_usd": price.usd,
        "priced_per": price.per,
    }


def _invoice(api: Api, customer: Customer, cycle: Days, prices: Prices) -> list[Row]:
    """An invoice that the API no longer shows stays as it was landed."""
    fees = (prices.of(PLAN_FEE, day).usd for day in (cycle.first, cycle.last + ONE_DAY))
    cost = customer.cost_of(cycle, *fees)
    price = prices.landed.get((INVOICE, cycle.last)) if cost is None else Price(cost, 1)
    if price is None:
        api.progress(f"Railway shows no invoice for {cycle} yet, so its cost lacks buckets, agent tokens and VMs.")
        return []
    return [_priced(INVOICE, cycle.last, 1, price)]


def _usage(api: Api, workspace_id: str, day: date, names: dict[str | None, str], prices: Prices) -> list[Row]:
    variables = {"workspace": workspace_id, "start": midnight(day), "end": midnight(day + ONE_DAY)}
    usage = query(api, USAGE_QUERY, variables, Usage)
    used = [measured for measured in usage.services + usage.backups if measured.value]
    if unpriced := {measured.measurement for measured in used} - set(prices.current):
        raise api.failure(f"it answered with {min(unpriced)}, which was not asked for and has no price")
    return [
        {
            "project_id": measured.tags.project_id,
            "project_name": names.get(measured.tags.project_id),
            "service_id": measured.tags.service_id,
            "service_name": names.get(measured.tags.service_id),
            "environment_name": names.get(measured.tags.environment_id),
            **_priced(measured.measurement, day, measured.value, prices.of(measured.measurement, day)),
        }
        for measured in used
    ]


def _names(api: Api, workspace_id: str) -> dict[str | None, str]:
    """The names of projects, services and environments, by id."""

    def read(cursor: str | None) -> tuple[list[Project], str | None]:
        page = query(api, PROJECTS_QUERY, {"workspace": workspace_id, "after": cursor}, Projects).projects
        following = (page.page_info.end_cursor or "") if page.page_info.has_next_page else None
        return [edge.node for edge in page.edges], following

    return {
        named.id: named.name
        for page in api.pages(read)
        for project in page
        for named in (project, *(edge.node for edge in project.services.edges + project.environments.edges))
    }


COLLECTOR = Collector("Railway", CREDENTIAL, USAGE, gather)
