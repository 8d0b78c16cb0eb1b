import pytest

from billing_assets_tests.support import Site, as_csv, cur_line


@pytest.fixture(scope="session")
def _built_site(tmp_path_factory):
    site = Site.create(tmp_path_factory.mktemp("built"))
    days = [("2026-03-01", 100), ("2026-03-02", 200), ("2026-03-03", 400)]
    site.write("march.csv", as_csv([cur_line(day, cost, resource_id="vm") for day, cost in days]))
    site.billing("run", "march.csv")
    return site


@pytest.fixture
def built(_built_site, tmp_path):
    """Three days of one untagged resource, 100 + 200 + 400 USD. It is a moved copy, which must work too."""
    return _built_site.copy_to(tmp_path / "copy")
