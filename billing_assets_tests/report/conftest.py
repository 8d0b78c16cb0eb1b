import pytest

from billing_assets_tests.report.bill import build_site


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="session")
def march_file(built):
    built.billing("report")
    return built.home / "state" / "reports" / "cost-2026-03.html"
