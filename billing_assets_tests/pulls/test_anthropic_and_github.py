import json
from datetime import date
from decimal import Decimal

import pytest

from billing_assets.errors import Refusal
from billing_assets_tests.pulls.server import Answer, Vendor, serving
from billing_assets_tests.pulls.vendors import Anthropic, GitHub

GITHUB_HEADER = "date,product,sku,gross_amount,discount_amount,net_amount,organization\n"


def report_page(amounts, has_more):
    data = [{"starting_at": f"{day}T00:00:00Z", "results": [{"amount": cents}]} for day, cents in amounts.items()]
    return json.dumps({"data": data, "has_more": has_more, "next_page": "next" if has_more else None})


def test_anthropic_reads_every_page_and_names_every_workspace(pulls):
    anthropic = pulls.serve(Anthropic)
    anthropic.workspaces = [{"id": f"wrkspc_{name}", "name": name} for name in ("a", "b", "Search")]
    anthropic.charge("2026-03-01", Decimal("1.23456789012"))
    anthropic.charge("2026-03-05", 2, workspace_id="wrkspc_Search")
    anthropic.charge("2026-03-05", 2, workspace_id="wrkspc_Search")
    anthropic.charge("2026-03-06", 9)  # today, unfinished
    pulls.pull(anthropic)
    assert pulls.landed(anthropic, "day(usage_date), workspace, amount_cents") == [
        (1, None, Decimal("123.456789012")),
        *[(5, "Search", 200)] * 2,
    ]
    assert pulls.landed(anthropic, "distinct organization_id") == [("org-1",)]
    assert anthropic.requests[0].query["group_by[]"] == ["workspace_id", "description"]


def test_anthropic_refuses_a_day_that_comes_twice(pulls):
    anthropic = pulls.serve(Anthropic)
    anthropic.faults = {number: Answer(report_page({"2026-03-01": "5"}, number == 1)) for number in (1, 2)}
    with pytest.raises(Refusal, match="a day twice"):
        pulls.pull(anthropic)


def test_an_anthropic_day_comes_from_the_console_or_the_api_never_both(pulls):
    anthropic = pulls.serve(Anthropic)
    anthropic.charge("2026-03-02", 7, workspace_id="wrkspc_1")
    console = "usage_date_utc,workspace,model,cost_usd\n2026-02-28,Search,small,1\n2026-03-02,Search,small,7\n"
    pulls.site.billing("load", pulls.site.write("console.csv", console))
    pulls.pull(anthropic)
    assert pulls.landed(anthropic, "day(usage_date), amount_cents, cost_usd") == [(2, 700, None), (28, None, 1)]


def test_a_github_day_counts_once_however_the_organization_is_spelled(pulls):
    github = pulls.serve(GitHub)
    github.charge("2026-03-02", 7)
    rows = "2026-03-02,actions,linux,8,1,7,AcMe\n2026-03-02,actions,linux,2,0,2,not-pulled\n"
    pulls.site.billing("load", pulls.site.write("usage.csv", GITHUB_HEADER + rows))
    pulls.pull(github)
    assert pulls.landed(github, "organization, net_amount") == [("acme", 7), ("not-pulled", 2)]


@pytest.mark.parametrize("kind", [Anthropic, GitHub])
def test_a_day_restated_to_nothing_empties_and_can_come_back(pulls, kind):
    vendor = pulls.serve(kind)
    for has_cost in (True, False, True):
        vendor.costs, vendor.items = {}, []
        if has_cost:
            vendor.charge("2026-03-01", 1)
        pulls.pull(vendor)
        assert pulls.landed(vendor, "usage_date") == [(date(2026, 3, 1),)] * has_cost


def test_saved_pages_and_days_add_up(pulls):
    site = pulls.site
    site.write("in/first.json", report_page({"2026-03-01": "100", "2026-03-02": "200"}, has_more=True))
    site.write("in/nothing.json", json.dumps({"usageItems": []}))
    for day, name in ((1, "monday"), (2, "tuesday")):
        item = {"date": f"2026-03-0{day}", "product": "Actions", "sku": "x", "netAmount": day, "organizationName": "a"}
        site.write(f"in/{name}.json", json.dumps({"usageItems": [item]}))
    site.billing("load", "in")
    site.billing("load", site.write("second.json", report_page({"2026-03-03": "400"}, has_more=False)))
    assert pulls.landed(Anthropic, "amount_cents") == [(100,), (200,), (400,)]
    assert pulls.landed(GitHub, "net_amount") == [(1,), (2,)]


def test_github_follows_links_without_leaving_its_address(pulls):
    github = pulls.serve(GitHub)
    for dollars in (1, 2, 2, 4, 8):
        github.charge("2026-03-02", dollars)
    with serving(Vendor()) as elsewhere:
        github.links_to = elsewhere.url
        pulls.pull(github)
        assert elsewhere.requests == []
    assert pulls.landed(github, "sum(net_amount)") == [(17,)]


def test_github_refuses_rows_of_a_day_that_it_did_not_ask_for(pulls):
    github = pulls.serve(GitHub)
    github.charge("2026-03-01", 1)
    github.faults = {2: Answer({"usageItems": github.items})}
    with pytest.raises(Refusal, match="asked for 2026-03-02"):
        pulls.pull(github)


def test_no_github_organization_lands_while_another_fails(pulls):
    github = pulls.serve(GitHub, 'organizations = ["acme", "hidden"]')
    github.charge("2026-03-01", 1)
    with pytest.raises(Refusal, match=r"hidden.* 404"):
        pulls.pull(github)
    assert pulls.deliveries() == []
