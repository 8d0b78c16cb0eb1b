from datetime import date

import pytest
import time_machine

from billing_assets import engine
from billing_assets.answers.closing.freezing import close_month, reopen_month
from billing_assets.answers.missing_data import missing_days
from billing_assets.build.days import every_day
from billing_assets.build.ledger import read_ledger, write_ledger
from billing_assets.closes.record import Part
from billing_assets.closes.store import CloseStore
from billing_assets.warehouse import open_warehouse
from billing_assets_tests.closing.story import bill, configure
from billing_assets_tests.support import as_csv, cur_line

MARCH, APRIL = date(2026, 3, 1), date(2026, 4, 1)


def refusal(site, *arguments):
    return site.billing(*arguments, expect=2).stderr


def days(*numbers):
    return [date(2026, 3, number) for number in numbers]


def test_a_close_is_refused_with_every_reason_and_changes_nothing(ready):
    ready.write("a.csv", bill(125))
    for part in (1, 3):
        ready.write(f"cur/march-0000{part}.csv", as_csv([cur_line(f"2026-03-0{part}", part, resource_id=f"vm{part}")]))
    ready.billing("load", "a.csv", "cur")
    ready.write("home/inbox/late.csv", bill(1))
    ready.write("home/inbox/README.md", "Exports go here.")
    with time_machine.travel(date(2026, 3, 31)):
        said = refusal(ready, "close", "2026-03")
    reasons = [line for line in said.splitlines() if line.startswith("- ")]
    for reason, words in zip(reasons, ["not over", "Out of date: 2026-03-31", "march-0000", "late.csv"], strict=True):
        assert words in reason
    assert not any(ready.workspace.closes_dir.iterdir())
    statement = ready.billing("statement", "--month", "2026-03", "--format", "csv")
    assert ",complete," not in statement.stdout
    assert "waits" in statement.stderr


def test_an_edit_that_is_not_built_is_a_reason_and_force_freezes_what_is_built(ready):
    configure(ready, pound="1.25", to_web=9, lab_center="=CC-2")
    assert "configuration" in refusal(ready, "close", "2026-03")
    assert "needs a reason" in refusal(ready, "close", "2026-03", "--force", " ")
    close = close_month(open_warehouse(ready.workspace), MARCH, "ana", "the auditors are waiting")
    assert len(close.overruled) == 1
    for command in ("status", "statement --month 2026-03"):
        assert "by ana, by force: the auditors are waiting" in ready.billing(*command.split()).stdout
    assert "192.00" in ready.billing("statement", "--month", "2026-03").stdout


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", bill(125), "Out of date: 2026-03-31"),
        ("home/inbox/late.csv", bill(1), "late.csv waits"),
        ("home/config/cost_splits.csv", "split_id,source_app,method,target_app\nci,ci,even,web\n", "was edited"),
        ("home/config/cost_splits.csv", "split_id\nci\n", "has a fault"),
    ],
    ids=["loaded", "in the watched folder", "edited", "broken"],
)
def test_a_statement_is_not_complete_while_a_change_waits_and_its_pages_say_so(ready, name, text, said):
    command = ("statement", "--month", "2026-03", "--format", "csv", "--out", "pages")
    assert ",complete," in ready.billing(*command).stdout
    ready.write(name, text)
    if name == "a.csv":
        ready.billing("load", name)
    assert ",complete," not in ready.billing(*command).stdout
    assert said in (ready.folder / "pages" / "statement-2026-03-app-web.html").read_text()


def test_a_first_month_without_cost_is_taken_for_a_slip(ready):
    assert "has no cost" in refusal(ready, "close", "2025-03")


def test_months_close_and_reopen_in_order_even_by_force(closed):
    assert "was closed on" in refusal(closed, "close", "2026-03", "--force", "again")
    for month in ("2026-02", "2026-05"):
        assert "next to close is 2026-04" in refusal(closed, "close", month, "--force", "skip")
    assert "not closed" in refusal(closed, "reopen", "2026-04")
    assert "not closed" in refusal(closed, "changes", "--month", "2026-04")
    close_month(open_warehouse(closed.workspace), APRIL, "ana")
    assert "Reopen 2026-04 first" in refusal(closed, "reopen", "2026-03")


@pytest.mark.parametrize(
    "act", [lambda each: close_month(each, APRIL, "ana"), lambda each: reopen_month(each, MARCH, "ana")]
)
def test_marts_that_a_killed_command_left_behind_are_not_shown_as_current(closed, act):
    act(open_warehouse(closed.workspace))
    for command in ("statement", "journal"):
        assert "before the last close or reopening" in refusal(closed, command, "--month", "2026-05")
    assert "`billing run` builds" in closed.billing("status").stdout


@pytest.mark.parametrize(
    ("used", "vouched", "missing"),
    [
        (days(*range(1, 10), *range(13, 32)), [], days(10, 11, 12)),
        (days(*range(1, 10), *range(13, 32)), days(10, 11), days(12)),
        (days(1, 2, 3, 4, 5, 29, 30, 31), [], days(*range(6, 29))),
        ([*every_day(date(2026, 2, 20), date(2026, 2, 28)), APRIL], [], days(*range(1, 32))),
        (days(*range(10, 21)), [], []),  # it began late, and where it stops is another reason
        (days(1, 9, 10, 20, 31), [], []),
        ([day for day in days(*range(1, 32)) if day.weekday() < 5 and day.day != 11], [], days(11)),
    ],
)
def test_days_are_missing_only_from_a_vendor_that_has_usage_on_most(used, vouched, missing):
    assert missing_days(used, vouched, MARCH) == missing


def test_a_day_whose_new_rows_are_held_back_is_closed_as_it_last_passed(ready):
    """A run saves a day's rows before it overwrites them, and a check that blocks leaves it at that."""
    with engine.connect(ready.workspace.state_dir / "warehouse" / "billing.duckdb") as warehouse:
        for table in ("billing_norm.fact_cost_line_items", "billing_attrib.int_attribution_decisions"):
            warehouse.execute(f"insert into billing_storage.{table.split('.')[1]}_last_good by name from {table}")
        warehouse.execute("update billing_attrib.int_subject_days set cost_usd = 0")
        warehouse.execute("update billing_attrib.int_attribution_decisions set app = 'blocked'")
        warehouse.execute("update billing_storage.fact_cost_line_items_rest set source_file = 'blocked.csv'")
    warehouse = open_warehouse(ready.workspace)
    ledger = read_ledger(ready.workspace, warehouse)
    ledger.attempted = dict.fromkeys(ledger.built, True)
    write_ledger(ready.workspace, warehouse, ledger)
    close = close_month(warehouse, MARCH, "ana", "it cannot wait")
    files = {file.source_file for file in CloseStore(ready.workspace).origins(close).files}
    assert files
    assert "blocked.csv" not in files
    charges = CloseStore(ready.workspace).table(close, Part.CHARGES).to_pylist()
    assert sorted((row["app"], row["cost_usd"]) for row in charges)[1:] == [
        ("api", 50),
        ("ci", 30),
        ("web", 100),
        ("web", 125),
    ]


def test_a_table_that_someone_changed_is_not_frozen_even_by_force(ready):
    with engine.connect(ready.workspace.state_dir / "warehouse" / "billing.duckdb") as warehouse:
        warehouse.execute("update billing_attrib.int_subject_days set cost_usd = 0")
    assert "not as the last good run built them" in refusal(ready, "close", "2026-03", "--force", "now")
