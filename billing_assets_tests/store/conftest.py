from types import SimpleNamespace

import pytest

from billing_assets_tests.store.bills import Desk


@pytest.fixture
def warehouse():
    return SimpleNamespace(check_access=lambda _: None, sync_raw=lambda _: None)


@pytest.fixture
def desk(tmp_path, monkeypatch, warehouse):
    """A store with no real warehouse behind it."""
    monkeypatch.setattr("billing_assets.ingest.store.change.open_warehouse", lambda _: warehouse)
    return Desk(tmp_path)
