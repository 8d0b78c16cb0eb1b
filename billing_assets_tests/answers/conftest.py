"""One bill for all the answers. 1 March 2026 is a Sunday, and Friday 20 March is the newest day, still partial."""

import json
from datetime import date

import pytest

from billing_assets.build.days import every_day
from billing_assets_tests.support import ACCOUNT, PAYER, Site, as_csv, cur_line

RULES = (
    "databases,10,aws,resource_id,db-%,,api,,,",
    "all-rds,20,aws,service,AmazonRDS,dev,web,Database,,",
    "expired,5,aws,resource_id,db-1,,jobs,,,2025-12-31",
    "the-rest,999,aws,*,%,,misc,,,",
)


def march(day):
    return date(2026, 3, day)


def aws_line(day, service, resource, cost, app=None, **columns):
    tags = {"app": app, "Owner": "ana"} if app else None
    return cur_line(day, cost, tags=tags, product_code=service, resource_id=resource, **columns)


def aws_bill():
    lines = []
    for day in every_day(date(2026, 2, 1), march(19)):
        lines += [
            aws_line(day, "AmazonEC2", "vm-1", 30 if day.weekday() >= 5 else 100, "web"),
            aws_line(day, "AmazonEC2", "vm-2", 250 if day == march(4) else 50, "web"),
            aws_line(day, "AmazonRDS", "db-1", 110 if day == march(17) else 10),
            aws_line(day, "AWSLambda", "function", 200 if day >= march(2) else 100, "jobs"),
            aws_line(day, "AmazonSNS", "topic", 9 if day == march(4) else 1),
        ]
        lines += [aws_line(day, "AmazonS3", "bucket", 40, "jobs")] * (day != march(10))
    return [
        *lines,
        aws_line(march(11), "AmazonSageMaker", "notebook", 80, "jobs"),
        aws_line(march(15), "AWSSupport", "", 70, "api", line_item_type="Tax"),
        aws_line(march(16), "AWSSupport", "", 500, "api", usage_end_date="2026-04-01T00:00:00Z"),
        aws_line(date(2026, 2, 27), "AmazonEC2", "", -3, "web", line_item_type="Refund")
        | {"bill_billing_period_start_date": "2026-03-01T00:00:00Z"},
        aws_line(march(20), "AmazonEC2", "vm-1", 10, "web"),
        aws_line(march(20), "AmazonRDS", "db-1", 2),
    ]


def plain_bill():
    """Resend lags four days behind. Acme has stopped, and its two months hold the cases of splits."""
    acme = [
        *(("2026-01-05", *cost) for cost in [("web", 30), ("api", 10), ("admin", -5), ("=cmd()", "0.004")]),
        *(("2026-01-05", *cost) for cost in [("pool", 20), ("tools", 100), ("ci", -3), ("cache", 9)]),
        ("2026-01-06", "ci", 7),
        *(("2025-12-01", app, 10**12) for app in ("pool", "web", "api")),
    ]
    charges = [("acme", *charge) for charge in acme]
    charges += [("resend", day, "mail", 20) for day in every_day(date(2026, 2, 20), march(16))]
    return [
        {"vendor": vendor, "date": day, "service": "plan", "amount": cost, "currency": "USD", "tags": tags}
        for vendor, day, app, cost in charges
        for tags in [json.dumps({"app": app})]
    ]


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    site = Site.create(tmp_path_factory.mktemp("answers"))
    site.write("in/cur.csv", as_csv(aws_bill()))
    site.write("in/charges.csv", as_csv(plain_bill()))
    site.configure("dim_cost_allocation_rules.csv", *RULES)
    site.configure("dim_org_unit.csv", "shop,Company,,,shop-lead,")
    site.write(
        "home/config/dim_account_map.csv",
        f"vendor,account_id,payer_account_id,org_unit_id,env,owner,account_type\naws,{ACCOUNT},,shop,prod,,\n",
    )
    site.configure(
        "budgets.csv",
        "api,,280,aws,,api,",
        "api,2026-03,900,aws,,api,",
        "mail,2026-03,300,,,mail,",
        "shop-dev,2026-03,5000,,dev,,shop",
        "acme,2026-01,200,acme,,,",
        "never-loaded,,1,gcp,,,",
        "future,2026-09,1,,,,",
    )
    site.configure(
        "invoices.csv",
        f"aws,{PAYER},2026-02,USD,7868.01",
        "aws,*,2026-02,USD,7868",
        "resend,unknown,2026-02,USD,179.98",
        "resend,unknown,2026-02,EUR,180",
    )
    site.configure(
        "cost_splits.csv",
        *(f"by-use,pool,by_spend,{app},,," for app in ("web", "api", "admin")),
        *(f"thirds,tools,even,{app},,," for app in ("web", "api", "admin")),
        *(f"two-to-one,ci,fixed,{app},{weight},,2026-01-05" for app, weight in [("web", 2), ("api", 1)]),
        *(f"unused,cache,by_spend,{app},,," for app in ("admin", "search")),
    )
    site.configure(
        "business_metrics.csv",
        "2026-01-05,search,queries,1",
        "2026-01-20,search,queries,2",
        "2026-01-05,search,errors,0",
        "2026-09-01,search,queries,5",
    )
    return site, site.billing("run", "in")


@pytest.fixture(scope="session")
def built(first_run):
    """Only for tests that read."""
    return first_run[0]


@pytest.fixture
def own(built, tmp_path):
    return built.copy_to(tmp_path)
