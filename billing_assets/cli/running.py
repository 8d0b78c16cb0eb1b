"""The main job, from the command line."""

import importlib
import logging
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from billing_assets.build import days
from billing_assets.build.inputs import input_tables, read_inputs
from billing_assets.build.ledger import read_ledger
from billing_assets.build.plan import Request, make_plan, out_of_date
from billing_assets.build.standby import dbt_standing_by
from billing_assets.cli import run_summary
from billing_assets.cli.console import console, progress, say
from billing_assets.cli.load_report import print_copied, print_load_report
from billing_assets.ingest.files.buckets import load_places
from billing_assets.ingest.tables.observe import observe
from billing_assets.warehouse import open_warehouse
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn

DONE, BLOCKED = 0, 1
_SECONDS_BETWEEN_LINES = 10
_SECONDS_OF_A_LONG_LOAD = 1


def run_and_report(workspace: Workspace, paths: Sequence[Path | str] = (), request: Request | None = None) -> int:
    """Load `paths`, build, and print the summary. Returns the exit status."""
    request = request or Request()
    warehouse = open_warehouse(workspace)
    with take_turn(workspace, on_wait=progress), dbt_standing_by():
        if paths or workspace.settings.sources.names_tables:
            input_tables(workspace)  # bad configuration is refused before anything is loaded
        print_copied(observe(workspace, progress=progress).copied)
        if paths:
            with _importing_dagster_meanwhile():
                print_load_report(load_places(workspace, paths, progress))
        inputs, ledger = read_inputs(workspace), read_ledger(workspace, warehouse)
        plan = make_plan(inputs, ledger, request, is_built=warehouse.is_built())
        if not plan.is_needed:
            say("Nothing to do: every day is up to date.")
            return DONE
        progress(f"Building {days.count(plan.days)}: {days.describe(plan.days)}" if plan.days else "Building")
        with _showing_progress():
            from billing_assets.defs.launch import launch  # Dagster is slow to import

            report = launch(workspace, request)
        if report.failure is None:
            run_summary.print_cost(warehouse, plan.days)
        run_summary.print_checks(report)
        if left := set(out_of_date(inputs, ledger)) - plan.days:
            say(f"Still out of date: {days.describe(left)}. `billing run` with no range builds them.")
    return DONE if report.failure is None else BLOCKED


@contextmanager
def _importing_dagster_meanwhile() -> Iterator[None]:
    """A load that takes a while has found new rows, so a build will follow."""
    importer = threading.Timer(_SECONDS_OF_A_LONG_LOAD, importlib.import_module, ["billing_assets.defs.launch"])
    importer.start()
    try:
        yield
    finally:
        importer.cancel()
        importer.join()


@contextmanager
def _showing_progress() -> Iterator[None]:
    """A spinner on a terminal, else a line now and then. dbt's own output is in the run's log."""
    with console(stderr=True).status("Starting") as spinner:

        class Show(logging.Handler):
            last_line = time.monotonic()

            def emit(self, record: logging.LogRecord) -> None:
                spinner.update(record.getMessage())
                if not sys.stderr.isatty() and time.monotonic() - self.last_line > _SECONDS_BETWEEN_LINES:
                    self.last_line = time.monotonic()
                    progress(record.getMessage())

        logger, handler = logging.getLogger("billing.progress"), Show()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
