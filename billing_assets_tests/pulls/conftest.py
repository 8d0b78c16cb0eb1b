from contextlib import ExitStack
from datetime import UTC, date, datetime, time, timedelta

import pytest

from billing_assets.engine import connect
from billing_assets.ingest.pull import Puller
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets_tests.pulls.server import TOKEN, serving


class Pulls:
    """Pulls into one workspace, on any day, from servers on this machine and with no real waiting."""

    def __init__(self, site, monkeypatch, servers):
        self.site, self._monkeypatch, self._servers = site, monkeypatch, servers
        self.waits, self.said = [], []
        self._vendors, self._ticks = [], 0

    def serve(self, kind, settings=None):
        vendor = self._servers.enter_context(serving(kind()))
        vendor.settings = vendor.settings if settings is None else settings
        self._monkeypatch.setenv(vendor.variable, TOKEN)
        self._vendors.append(vendor)
        self.write_settings()
        return vendor

    def write_settings(self, general=""):
        tables = [f'[fetch.{each.name}]\nbase_url = "{each.url}"\n{each.settings}\n' for each in self._vendors]
        self.site.write("home/billing.toml", "".join([f"[fetch]\n{general}\n", *tables]))

    def pull(self, vendor, today="2026-03-06", first="2026-03-01", last=None, **options):
        self._ticks += 1
        now = datetime.combine(date.fromisoformat(today), time(10), UTC) + timedelta(seconds=self._ticks)
        days = (day and date.fromisoformat(day) for day in (first, last))
        puller = Puller(self.site.workspace, self.said.append, self.waits.append, lambda: now)
        return puller.pull(vendor.name, *days, **options)

    def landed(self, vendor, columns, clause=""):
        """The winning rows of the vendor's raw table, in pull."""
        state, files = self.site.workspace.state_dir, RawStore(self.site.workspace).files()
        if not (parts := [str(state / path) for path in files.parts.get(vendor.table, {}).values()]):
            return []
        rows = "read_parquet(?) as raw semi join read_parquet(?) as slices using (part_id, usage_date, scope)"
        with connect() as connection:
            sql = f"select {columns} from {rows} {clause} order by all"
            return connection.execute(sql, [parts, str(state / files.winning_slices)]).fetchall()

    def deliveries(self):
        return RawStore(self.site.workspace).deliveries()


@pytest.fixture
def pulls(site, monkeypatch):
    with ExitStack() as servers:
        yield Pulls(site, monkeypatch, servers)
