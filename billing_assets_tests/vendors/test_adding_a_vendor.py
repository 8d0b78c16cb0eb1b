"""Follows docs/adding-a-vendor.md in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

FILE_IN_PAGE = re.compile(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def project(pytestconfig, tmp_path):
    """With the page's files, but not yet its line in the list."""
    copy = tmp_path / "project"
    for folder in ("billing_assets", "billing_assets_tests", "dbt_billing"):
        shutil.copytree(pytestconfig.rootpath / folder, copy / folder, ignore=shutil.ignore_patterns("target", "logs"))
    shutil.copy(pytestconfig.rootpath / "setup.cfg", copy)
    for name, text in FILE_IN_PAGE.findall((pytestconfig.rootpath / "docs/adding-a-vendor.md").read_text("utf-8")):
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text, encoding="utf-8")
    return copy


def paper_test(project):
    test = "billing_assets_tests/vendors/test_contract.py::test_totals_are_those_on_paper_after_each_build[acme]"
    return subprocess.run(
        [sys.executable, "-m", "pytest", test, "--basetemp", project.parent / "runs"],
        cwd=project,
        env=os.environ | {"PYTHONPATH": str(project)},
        capture_output=True,
        text=True,
    )


def test_a_vendor_added_by_the_page_gives_its_totals(project):
    listing = project / "dbt_billing/macros/cost_sources.sql"
    listing.write_text(listing.read_text().replace("'alibaba',", "'acme', 'alibaba',"))
    done = paper_test(project)
    assert done.returncode == 0, done.stdout


def test_a_vendor_that_is_missing_from_the_list_stops_the_build(project):
    done = paper_test(project)
    assert done.returncode == 1
    assert "int_acme_cost.sql makes line items that no total would hold" in done.stdout
