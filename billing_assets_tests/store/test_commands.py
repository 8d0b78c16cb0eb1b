"""`billing load` and `billing unload`, down to the raw tables."""

import re

from billing_assets_tests.store.bills import cur

TOTAL = """
    select sum(line_item_unblended_cost)
    from billing_raw.aws_cur_raw inner join billing_raw.winning_slices using (part_id, usage_date, scope)
"""


def test_load_and_unload_say_what_they_did_and_show_it_at_once(site):
    site.write("in/march.csv", cur({1: 1, 2: 2}))
    site.write("in/README.md", "Bills")
    said = site.billing("load", "in").stdout
    assert "in/march.csv: loaded\n  AWS Cost and Usage Report, 2 rows, 2026-03-01 to 2026-03-02" in said
    assert "in/README.md: skipped" in said
    assert "in/march.csv: loaded before" in site.billing("load", "in").stdout

    site.write("wrong.csv", cur({1: 10, 2: 20, 3: 30}))
    [delivery] = re.findall(r"delivery (\w+)", site.billing("load", "wrong.csv").stdout)
    assert site.value(TOTAL) == 60

    said = site.billing("unload", delivery).stdout
    assert "in/march.csv: counts again" in said
    assert "1 day: 2026-03-03" in said
    assert site.value(TOTAL) == 3
    assert delivery in site.billing("unload", delivery, expect=2).stderr


def test_an_unload_names_the_pruned_delivery_that_would_fill_its_days(site):
    site.write("home/billing.toml", "[raw]\nkeep_superseded = 0\n")
    for name, amount in (("first.csv", 1), ("second.csv", 2)):
        site.billing("load", site.write(name, cur({1: amount})).name)
    assert "pruned, the last being first.csv" in site.billing("unload", "second.csv").stdout
    site.billing("load", "first.csv")
    assert site.value(TOTAL) == 1


def test_many_files_are_reported_by_kind(site):
    for day in range(1, 12):
        site.write(f"in/2026-03-{day:02}.csv", cur({day: 1}))
    for number in range(7):
        site.write(f"in/note{number}.md", "Bills")
    loaded, skipped = site.billing("load", "in").stdout.splitlines()[:2]
    assert loaded == "AWS Cost and Usage Report, 11 files, 11 rows, 2026-03-01 to 2026-03-11: loaded"
    assert "in/note4.md and 2 more: skipped" in skipped
