import pytest
from hypothesis import settings

from billing_assets_tests.support import Site
from billing_assets_tests.upgrades.releases import release  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _clean_environment():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("BILLING_HOME", "BILLING_DBT_PROJECT", "DAGSTER_HOME"):
            patch.delenv(name, raising=False)
        patch.setenv("COLUMNS", "200")
        yield


@pytest.fixture
def site(tmp_path):
    return Site.create(tmp_path)
