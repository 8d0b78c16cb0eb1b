"""The SQL attribution equals a few lines of plain Python, over random rules, tags and dates."""

import random
import re
from collections import Counter
from datetime import date, timedelta

import pytest

from billing_assets_tests.support import Site, as_csv, cur_line

DAYS = [date(2026, 2, 26) + timedelta(days=offset) for offset in range(6)]
ACCOUNTS = ["011111111111", "022222222222", "033333333333"]
PIECES = ["a", "B", "a_", "ab", "\\", "é", "É", "'", ".", "{{ x }}", "*"]
TAG_KEYS = ["env", "Environment", "app", "APPLICATION", "owner", "cost_center", "product-code"]
TAG_VALUES = ["", " ", "Production", "development ", "web", " API", "unknown", "a_", "ab"]
FIELDS = ["resource_id", "service", "sku", "account_id", "labels.CostCenter", "labels.product_code", "labels.env"]
ALIASES = {"production": "prod", "development": "dev"}


def word(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 2)))


def dates(rng):
    first, last = sorted(rng.choices(DAYS, k=2))
    return rng.choice([first, None]), rng.choice([last, None])


def random_rule(rng, number):
    field = "*" if number % 12 == 0 else rng.choice(FIELDS)
    text = rng.choice(ACCOUNTS) if field == "account_id" else word(rng)
    assigned = rng.choice([(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)])
    first, last = rng.choices(DAYS[:2]) + rng.choices(DAYS[1:4]) if field in ("*", "account_id") else dates(rng)
    return {
        "rule_id": f"{rng.choice('rR')}{number}",
        "priority": rng.randint(1, 4),
        "vendor": rng.choice(["aws", "aws", "*", "gcp"]),
        "match_field": field,
        "match_pattern": "%" if field == "*" else rng.choice(["{}", "{}", "{}%", "%{}", "%{}%a"]).format(text),
        **{
            f"assigned_{name}": f"{name}{number}" * on
            for name, on in zip(("env", "app", "service"), assigned, strict=True)
        },
        "effective_from": first,
        "effective_to": last,
    }


def random_line(rng):
    return {
        "day": rng.choice(DAYS),
        "account_id": rng.choice(ACCOUNTS),
        "resource_id": rng.choice(["", word(rng), word(rng)]),
        "service": word(rng),
        "sku": word(rng),
        "tags": {key: rng.choice(TAG_VALUES) for key in rng.sample(TAG_KEYS, rng.randint(0, 3))},
    }


def fold(key):
    return re.sub(r"[\W_]", "", key.lower())


def attribute(line, rules):
    tags = {fold(key): value.strip() for key, value in line["tags"].items() if value.strip()}
    labels = tags | {"productcode": line["service"]}

    def matches(rule):
        field = rule["match_field"]
        value = labels.get(fold(field[7:])) if field.startswith("labels.") else "any" if field == "*" else line[field]
        pattern = ".*".join(map(re.escape, rule["match_pattern"].lower().split("%")))
        in_effect = (rule["effective_from"] or date.min) <= line["day"] <= (rule["effective_to"] or date.max)
        return in_effect and rule["vendor"] in ("aws", "*") and value and re.fullmatch(pattern, value.lower())

    ranked = sorted(filter(matches, rules), key=lambda rule: (rule["priority"], rule["rule_id"]))
    specific = [rule for rule in ranked if rule["match_field"] != "*"]

    def decide(name, between, default):
        sources = [(rule[f"assigned_{name}"], "rule") for rule in specific] + between
        sources += [(rule[f"assigned_{name}"], "catch_all") for rule in ranked if rule not in specific]
        return next((found for found in sources if found[0]), (default, "default"))

    env_tag = (tags.get("env") or tags.get("environment") or "").lower()
    app_tag = (tags.get("app") or tags.get("application") or "").lower()
    is_mapped = line["account_id"] == ACCOUNTS[0] and line["day"] >= DAYS[2]
    return (
        *decide("env", [(ALIASES.get(env_tag, env_tag), "tag"), ("mapped" * is_mapped, "account")], "shared"),
        *decide("app", [(app_tag, "tag")], "unknown"),
        decide("service", [], line["service"])[0],
        tags.get("owner") or ("unit-lead" if is_mapped else None),
        "unit" if is_mapped else "unknown",
        specific[0]["rule_id"] if specific else None,
    )


@pytest.fixture(scope="module")
def lines_and_site(tmp_path_factory):
    rng = random.Random(1)
    lines = [random_line(rng) for _ in range(3000)]
    site = Site.create(tmp_path_factory.mktemp("property"))
    rows = [
        cur_line(
            line["day"],
            number,
            tags=line["tags"],
            usage_account_id=line["account_id"],
            resource_id=line["resource_id"],
            product_code=line["service"],
            usage_type=line["sku"],
        )
        for number, line in enumerate(lines)
    ]
    site.write("bill.csv", as_csv(rows))
    site.configure("dim_org_unit.csv", "unit,Acme,,,unit-lead,")
    account = {"vendor": "aws", "account_id": ACCOUNTS[0], "payer_account_id": "", "org_unit_id": "unit"}
    account |= {"env": "mapped", "owner": "", "account_type": "prod", "effective_from": DAYS[2], "effective_to": ""}
    site.write("home/config/dim_account_map.csv", as_csv([account]))
    site.billing("load", "bill.csv")
    return lines, site


@pytest.mark.parametrize(("seed", "rule_count"), [(1, 40), (2, 150)])
def test_sql_attribution_equals_plain_python(lines_and_site, seed, rule_count):
    lines, site = lines_and_site
    rng = random.Random(seed)
    rules = [random_rule(rng, number) for number in range(rule_count)]
    site.write("home/config/dim_cost_allocation_rules.csv", as_csv(rules))

    site.billing("run")

    found = site.rows(
        "select env, env_source, app, app_source, attributed_service, owner, org_unit_id, matched_rule_id "
        "from billing_attrib.fact_cost_attributed order by cost_net"
    )
    expected = [attribute(line, rules) for line in lines]
    assert found == expected
    assert len(Counter(row[1] for row in expected)) >= 4, "the random rules must leave the later sources a turn"
