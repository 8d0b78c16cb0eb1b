"""Each vendor's API in small, with short pages. All start out empty."""

from datetime import date, timedelta

from billing_assets_tests.pulls.server import TOKEN, Answer, Vendor

PAGE = 2


def has_token(request):
    return request.headers.get("authorization") == f"Bearer {TOKEN}"


def cut(items, start):
    """One page, and where the next starts."""
    start = int(start or 0)
    return items[start : start + PAGE], str(start + PAGE) if start + PAGE < len(items) else None


class Anthropic(Vendor):
    name, variable, table, settings = "anthropic", "ANTHROPIC_ADMIN_API_KEY", "anthropic_cost_raw", ""

    def __init__(self):
        super().__init__()
        self.costs = {}  # day -> results
        self.workspaces = []
        self.organization = "org-1"

    def charge(self, day, dollars, **fields):
        result = {"amount": str(dollars * 100), "currency": "USD", "workspace_id": None, "model": "small", **fields}
        self.costs.setdefault(day, []).append(result)

    def answer(self, request):
        if request.headers.get("x-api-key") != TOKEN or "anthropic-version" not in request.headers:
            return Answer({"type": "error", "error": {"type": "authentication_error"}}, 401)
        if request.path == "/v1/organizations/me":
            return Answer({"id": self.organization, "name": "Acme", "type": "organization"})
        if request.path == "/v1/organizations/workspaces":
            ids = [workspace["id"] for workspace in self.workspaces]
            page, more = cut(self.workspaces, request.get("after_id") and ids.index(request.get("after_id")) + 1)
            return Answer({"data": page, "has_more": bool(more), "last_id": page[-1]["id"] if page else None})
        first, end = (date.fromisoformat(request.get(name)[:10]) for name in ("starting_at", "ending_at"))
        days, more = cut([first + timedelta(offset) for offset in range((end - first).days)], request.get("page"))
        data = [{"starting_at": f"{day}T00:00:00Z", "results": self.costs.get(str(day), [])} for day in days]
        return Answer({"data": data, "has_more": bool(more), "next_page": more})


class GitHub(Vendor):
    name, variable, table = "github", "GITHUB_BILLING_TOKEN", "github_usage_raw"
    settings = 'organizations = ["Acme"]'

    def __init__(self):
        super().__init__()
        self.items = []
        self.links_to = None

    def charge(self, day, dollars, **fields):
        amounts = {"grossAmount": dollars + 1, "discountAmount": 1, "netAmount": dollars}
        item = {"date": f"{day}T00:00:00Z", "product": "actions", "sku": "Actions Linux", "organizationName": "ACME"}
        self.items.append({**item, **amounts, **fields})

    def answer(self, request):
        if not has_token(request):
            return Answer({"message": "Bad credentials"}, 401)
        if request.path != "/organizations/acme/settings/billing/usage":
            return Answer({"message": "Not Found"}, 404)
        day = date(*(int(request.get(name)) for name in ("year", "month", "day")))
        items, more = cut([item for item in self.items if item["date"].startswith(str(day))], request.get("page"))
        link = {"link": f'<{self.links_to or self.url}{request.path}?page={more}>; rel="next"'}
        return Answer({"usageItems": items}, headers=link if more else {})


class Railway(Vendor):
    name, variable, table = "railway", "RAILWAY_API_TOKEN", "railway_usage_raw"
    settings = 'workspace_id = "w1"\nplan_start = 2026-03-01\nplan_fee = 20'

    def __init__(self):
        super().__init__()
        self.usage = {}  # day -> measurements
        self.projects = []
        self.invoices = []  # None where the token may not see them
        self.subscriptions = [{"id": "sub", "status": "active"}]

    def invoice(self, start, end, dollars, **fields):
        period = {"periodStart": f"{start}T16:10:38.000Z", "periodEnd": f"{end}T16:10:38.000Z"}
        self.invoices.append({**period, "total": dollars * 100, "status": "paid", "subscriptionId": "sub", **fields})

    def charge(self, day, dollars, **tags):
        self.measure(day, "NETWORK_TX_GB", dollars * 20, **tags)

    def measure(self, day, measurement, value, **tags):
        self.usage.setdefault(day, []).append({"measurement": measurement, "value": value, "tags": tags})

    def answer(self, request):
        if not has_token(request):
            return Answer({"errors": [{"message": "Not Authorized"}], "data": None})
        variables = request.body["variables"]
        if "invoices" in request.body["query"]:
            if self.invoices is None:
                return Answer({"errors": [{"message": "Not Authorized"}], "data": None})
            customer = {"invoices": self.invoices, "subscriptions": self.subscriptions}
            return Answer({"data": {"workspace": {"customer": customer}}})
        if "projects(" in request.body["query"]:
            projects, more = cut(self.projects, variables["after"])
            info = {"hasNextPage": bool(more), "endCursor": more}
            return Answer({"data": {"projects": {"edges": [{"node": each} for each in projects], "pageInfo": info}}})
        days = [day for day in self.usage if variables["start"][:10] <= day < variables["end"][:10]]
        measured = [each for day in days for each in self.usage[day]]
        backups = [each for each in measured if each["measurement"] == "BACKUP_USAGE_GB"]
        return Answer({"data": {"services": [each for each in measured if each not in backups], "backups": backups}})


class Cloudflare(Vendor):
    name, variable, table = "cloudflare", "CLOUDFLARE_API_TOKEN", "cloudflare_invoice_line_items_raw"
    settings = 'account_ids = ["a1"]'

    def __init__(self):
        super().__init__()
        self.subscriptions = []
        self.zones = []
        self.zone_subscriptions = {}
        self.usage = []
        self.anchors = ["2025-06-15"]
        self.covered = True

    def charge(self, day, dollars, cycle="2026-02-15", **fields):
        periods = {
            "BillingPeriodStart": f"{cycle}T00:00:00Z",
            "ChargePeriodStart": f"{day}T00:00:00Z",
            "ChargePeriodEnd": f"{date.fromisoformat(day) + timedelta(1)}T00:00:00Z",
        }
        cost = {"BillingCurrency": "USD", "ContractedCost": dollars, "CumulatedContractedCost": 999}
        self.usage.append({"ServiceName": "R2 Storage", "ServiceFamilyName": "R2", **periods, **cost, **fields})

    def answer(self, request):
        if not has_token(request) or "x-auth-key" in request.headers or "x-auth-email" in request.headers:
            return self.error(403, 10000, "Authentication error")
        match request.path.split("/")[1:]:
            case ["accounts", "a1", "subscriptions"]:
                return self.page(request, self.subscriptions)
            case ["zones"] if request.get("account.id") == "a1":
                return self.page(request, self.zones)
            case ["zones", zone, "subscription"] if zone in self.zone_subscriptions:
                return self.result(self.zone_subscriptions[zone])
            case ["zones", _, "subscription"]:
                return self.error(404, 1207, "Add a core subscription first")
            case ["accounts", "a1", "billable-usage", "info"]:
                anchors = [{"billing_cycle_anchor_timestamp": f"{day}T00:00:00Z"} for day in self.anchors]
                return self.result({"covered": self.covered, "subscriptions": anchors})
            case ["accounts", "a1", "billable-usage"]:  # only cycles whose anchor day is in the range
                first, last = request.get("from"), request.get("to")
                return self.result([row for row in self.usage if first <= row["BillingPeriodStart"][:10] <= last])
        return self.error(404, 7003, "No route for the URI")

    def page(self, request, items):
        number = int(request.get("page", 1))
        info = {"page": number, "per_page": PAGE, "total_count": len(items)}
        return self.result(cut(items, (number - 1) * PAGE)[0], result_info=info)

    def result(self, result, **more):
        return Answer({"success": True, "errors": [], "result": result, **more})

    def error(self, status, code, message):
        return Answer({"success": False, "errors": [{"code": code, "message": message}], "result": None}, status)
