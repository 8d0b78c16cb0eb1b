"""The demo's focus_cost, exported as a user would and judged by the FinOps Foundation's validator.

That has an environment of its own, so only `make test-focus` names this file.
"""

import csv
import io
import re
import subprocess
from datetime import date
from pathlib import Path

import pytest

from billing_assets.demo.install import install_demo
from billing_assets_tests.support import Site, as_csv

ROOT = Path(__file__).parents[2]
ENVIRONMENT = ROOT / ".venv-focus"
MANUAL = (ROOT / "docs" / "focus.md").read_text(encoding="utf-8")
NAMED_IN_MANUAL = set(re.findall(r"^\| `(\w+-[CD]-\d+-\w)` \| Fails", MANUAL, re.MULTILINE))
CRITERIA = (
    *("ACCOUNT_NAMING", "AVAILABILITY_ZONE", "BILLING_BASED_ON_PROVISIONED_RESOURCES", "COMMITMENT_DISCOUNT"),
    *("MULTIPLE_BILLING_ACCOUNT_TYPES", "MULTIPLE_PRICING_CATEGORIES", "MULTIPLE_SUB_ACCOUNT_TYPES"),
    *("NEGOTIATED_PRICING", "PRICING_BILLING_CURRENCY_DIFFERENCES", "PUBLIC_PRICE_LIST", "REGION"),
    *("RESOURCE_TYPE_ASSIGNMENT", "SUB_ACCOUNT", "TAGGING", "UNIT_PRICING", "USAGE_MEASUREMENT", "VIRTUAL_CURRENCY"),
)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("focus"))
    install_demo(site.home, date(2026, 3, 20))
    site.billing("run", "home/exports")
    return site.billing("query", "from billing_marts.focus_cost", "--format", "csv").stdout


def failing_rules(export, folder):
    """Without those that only sum up others."""
    (folder / "focus.csv").write_text(export, encoding="utf-8")
    # The validator looks for its list of currencies under the current folder, where it also writes a log.
    [package] = ENVIRONMENT.glob("lib/*/site-packages/focus_validator")
    (folder / package.name).symlink_to(package)
    options = ["--data-file", "focus.csv", "--validate-version", "1.2", "--block-download"]
    criteria = ["--applicability-criteria", ",".join(f"{name}_SUPPORTED" for name in CRITERIA)]
    command = [ENVIRONMENT / "bin" / "focus-validator", *options, *criteria]
    printed = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout
    assert int(re.search(r"Pass: (\d+)", printed)[1]) > 300
    return {rule for rule, why in re.findall(r"(\S+): FAIL(.*)", printed) if not re.search("(AND|OR) failed", why)}


def test_only_the_rules_that_the_manual_names_fail(export, tmp_path):
    assert failing_rules(export, tmp_path) == NAMED_IN_MANUAL


def test_a_purchase_with_effective_cost_would_be_caught(export, tmp_path):
    rows = list(csv.DictReader(io.StringIO(export)))
    next(row for row in rows if row["ChargeCategory"] == "Purchase")["EffectiveCost"] = "1"
    assert failing_rules(as_csv(rows), tmp_path) - NAMED_IN_MANUAL == {"EffectiveCost-C-005-C"}
