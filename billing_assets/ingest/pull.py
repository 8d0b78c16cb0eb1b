"""One pull: gather everything from the vendor, and only then load it."""

import csv
import json
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from billing_assets import engine
from billing_assets.errors import Refusal
from billing_assets.ingest.api.client import Api
from billing_assets.ingest.api.collector import Collector, Gathered, Pull, Row
from billing_assets.ingest.api.days import ONE_DAY, Days, add_months
from billing_assets.ingest.files.load import Coverage, LoadReport, load
from billing_assets.ingest.layout import Layout, options
from billing_assets.ingest.store.raw_store import RawStore
from billing_assets.ingest.vendors.anthropic import api as anthropic
from billing_assets.ingest.vendors.cloudflare import api as cloudflare
from billing_assets.ingest.vendors.github import api as github
from billing_assets.ingest.vendors.railway import api as railway
from billing_assets.workspace.folder import SETTINGS_FILE, Workspace
from billing_assets.workspace.lock import take_turn
from billing_assets.workspace.settings.fetch import Fetch, is_loopback

COLLECTORS: dict[str, Collector[Any]] = {
    "cloudflare": cloudflare.COLLECTOR,
    "anthropic": anthropic.COLLECTOR,
    "github": github.COLLECTOR,
    "railway": railway.COLLECTOR,
}
LONGEST_PULL_DAYS = 1100


@dataclass(frozen=True)
class Puller:
    workspace: Workspace
    progress: Callable[[str], object] = lambda _: None
    sleep: Callable[[float], None] = time.sleep
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)

    def pull(
        self, vendor: str, first: date | None = None, last: date | None = None, *, reprice: bool = False
    ) -> LoadReport:
        settings, now = self.workspace.settings.fetch, self.clock()
        _require_configured(vendor, settings)
        days = _finished_days(first, last, now.date(), settings.months_back)
        collector = COLLECTORS[vendor]
        query_stored = partial(self._query_stored, collector.layout.table.name)
        pull = Pull(getattr(settings, vendor), days, now.date(), query_stored, reprice)
        base_url = pull.settings.base_url
        token = collector.credential.read()
        # Redirects stay off, and plain HTTP never takes the token through a proxy.
        with httpx.Client(
            base_url=base_url, timeout=settings.timeout_seconds, trust_env=not is_loopback(base_url)
        ) as client:
            self.progress(f"Asking {collector.title} for {days}")
            gathered = collector.gather(Api(collector.title, token, client, self.progress, self.sleep), pull)
        with take_turn(self.workspace, self.progress):
            reports = [self._load(vendor, each, now) for each in gathered]
        return LoadReport(
            entries=[entry for report in reports for entry in report.entries],
            notes=[note for report in reports for note in report.notes],
            displacements=[each for report in reports for each in report.displacements],
            moved=[total for report in reports for total in report.moved],
        )

    def _query_stored(self, table: str, sql: str) -> list[tuple[Any, ...]]:
        state = self.workspace.state_dir
        # Under the lock, since a load removes the files that it replaces.
        with take_turn(self.workspace, self.progress), engine.connect() as connection:
            store = RawStore(self.workspace)
            store.upgrade(self.progress)
            raw = store.files()
            parts = [str(state / path) for path in raw.parts.get(table, {}).values()]
            if not parts or raw.winning_slices is None:
                return []
            return connection.execute(sql, {"parts": parts, "winners": str(state / raw.winning_slices)}).fetchall()

    def _load(self, vendor: str, gathered: Gathered, now: datetime) -> LoadReport:
        collector, days = COLLECTORS[vendor], gathered.restates
        covers = Coverage(vendor, days.first, days.last, gathered.account_id, gathered.branch) if days else None
        name = f"{collector.title} API" + (f" ({gathered.account_id})" if gathered.account_id else "")
        with tempfile.TemporaryDirectory(prefix="billing-pull-") as folder:
            path = Path(folder).resolve() / "pull.csv"
            _write_csv(path, gathered.rows, collector.layout)
            return load(self.workspace, [path], self.progress, exported_at=now, covers=covers, names={path: name})


def _require_configured(vendor: str, settings: Fetch) -> None:
    if vendor not in COLLECTORS:
        raise Refusal(
            f'"{vendor}" has no collector. There are {", ".join(COLLECTORS)}.\n'
            "For any other vendor, `billing load` takes its export or a plain CSV."
        )
    if vendor not in settings.vendors:
        raise Refusal(f"{SETTINGS_FILE} does not set fetch.{vendor}.\nAdd it, as the comments in that file show.")


def _finished_days(first: date | None, last: date | None, today: date, months_back: int) -> Days:
    """A day is pulled once it has ended in UTC, so that part of one never passes for the whole."""
    if first and last and first > last:
        raise Refusal(f"--from {first} is after --to {last}. Swap them.")
    if first and first >= today:
        raise Refusal(f"--from {first} has not ended yet, in UTC. The last day that has is {today - ONE_DAY}.")
    last = min(last or today, today - ONE_DAY)
    if (today - (first or last)).days > LONGEST_PULL_DAYS:
        raise Refusal(f"{first or last} is more than {LONGEST_PULL_DAYS:,} days ago. Load older bills from files.")
    return Days(first or add_months(last.replace(day=1), -months_back), last)


def _write_csv(path: Path, rows: list[Row], layout: Layout) -> None:
    # With no rows, the header alone tells which table it is that has nothing for these days.
    columns = [name for row in rows for name in row] or [
        *(options(names)[0] for names in layout.signature),
        *(layout.sources_of(options(names)[0])[0] for names in (*layout.required, *layout.present)),
    ]
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(columns)))
        writer.writeheader()
        writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows)


def _cell(value: object) -> object:
    return json.dumps(value, default=str) if isinstance(value, dict | list) else value
