"""Which delivery wins, among files without a manifest."""

import json
from datetime import UTC, date, datetime

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import Coverage
from billing_assets.ingest.store.report import Outcome
from billing_assets_tests.store.bills import LAB, SHOP, alibaba, azure, cur, focus, gcp, joined, lines, plain


def at(hour):
    return datetime(2026, 4, 1, hour, tzinfo=UTC)


def test_a_delivery_loaded_before_changes_nothing_under_any_name(desk):
    desk.deliver({"first.csv": cur({1: 10})})
    desk.deliver({"corrected.csv": cur({1: 12})})
    report = desk.deliver({"copy/renamed.csv": cur({1: 10})})
    assert [entry.outcome for entry in report.entries] == [Outcome.KNOWN]
    assert desk.days() == {1: 12}


def test_a_restatement_empties_days_inside_its_span_and_leaves_the_others(desk):
    desk.deliver({"a.csv": cur({1: 1, 2: 2, 3: 4, 4: 8})})
    desk.deliver({"b.csv": cur({2: 20, 4: 80})})
    assert desk.days() == {1: 1, 2: 20, 4: 80}
    assert desk.store.vendor_days() == {"aws": [date(2026, 3, day) for day in (1, 2, 4)]}


def test_the_span_is_the_deliverys_own_and_reaches_only_accounts_that_it_holds(desk):
    desk.deliver({"a.csv": joined(cur({1: 1, 2: 2}), cur({2: 4}, LAB), cur({2: 8}, "000000000033"))})
    desk.deliver({"b.csv": joined(cur({1: 10}), cur({3: 40}, LAB))})
    assert desk.totals("slices.account_id") == {SHOP: 10, LAB: 40, "000000000033": 8}


def test_a_late_refund_in_the_next_period_leaves_its_usage_month_alone(desk):
    desk.deliver({"march.csv": cur({5: 100, 6: 100})})
    desk.deliver({"april.csv": joined(cur({5: -30}, period=4), cur({1: 7}, month=4))})
    assert desk.total() == 177


def test_the_later_last_day_beats_the_later_load(desk):
    desk.deliver({"long.csv": cur({1: 1, 2: 2})})
    report = desk.deliver({"short.csv": cur({1: 9})})
    assert report.entries[0].outcome is Outcome.OUTRANKED
    assert desk.days() == {1: 1, 2: 2}


def test_export_times_decide_only_where_both_state_one(desk):
    desk.deliver({"short.csv": cur({1: 9})}, exported_at=at(2))
    desk.deliver({"long.csv": cur({1: 1, 2: 2})}, exported_at=at(1))
    assert desk.days() == {1: 9, 2: 2}
    desk.deliver({"untimed.csv": cur({1: 5})})
    assert desk.days() == {1: 5, 2: 2}


def test_a_tie_within_one_load_is_refused_by_name(desk):
    with pytest.raises(Refusal, match=r"one\.csv and .*two\.csv differ on 2026-03-02"):
        desk.deliver({"in/one.csv": cur({1: 1, 2: 2, 3: 3}), "in/two.csv": cur({1: 1, 3: 3})})
    assert desk.stored_files() == []


def test_a_tie_that_agrees_or_decides_nothing_is_taken(desk):
    desk.deliver({"in/one.csv": cur({1: 1}), "in/two.csv": cur({1: 1}, line_id="b")})
    assert desk.days() == {1: 1}
    desk.deliver({"x/one.csv": cur({1: 2}), "x/two.csv": cur({1: 3}), "x/three.csv": cur({1: 4, 2: 4})})
    assert desk.days() == {1: 4, 2: 4}


def test_a_plain_csv_replaces_only_the_services_that_it_holds(desk):
    desk.deliver({"a.csv": joined(plain({1: 1}), plain({1: 2}, service="domains"))})
    desk.deliver({"b.csv": plain({1: 10})})
    assert desk.total() == 12


def test_gcp_batches_add_up_and_one_loaded_again_replaces_itself(desk):
    desk.deliver({"a.jsonl": gcp({1: 100, 2: 10, 9: 1})})
    desk.deliver({"late.jsonl": gcp({1: 5, 3: 7}, exported=20)})
    assert desk.days() == {1: 105, 2: 10, 3: 7, 9: 1}
    desk.deliver({"again.jsonl": gcp({1: 100}) * 2})
    assert desk.days() == {1: 205, 2: 10, 3: 7, 9: 1}


def test_a_gcp_batch_loaded_again_without_a_project_leaves_that_project(desk):
    shop, lab = {"project": {"id": "shop"}}, {"project": {"id": "laboratory"}}
    desk.deliver({"a.jsonl": gcp({1: 1}, **shop) + gcp({1: 10, 2: 20}, **lab) + gcp({1: 100})})
    desk.deliver({"b.jsonl": gcp({1: 2}, **shop)})
    assert desk.days() == {1: 112, 2: 20}
    desk.store.unload("b.jsonl")
    assert desk.days() == {1: 111, 2: 20}


def test_gcp_extracts_by_invoice_month_add_up_on_the_day_that_they_share(desk):
    desk.deliver({"february.jsonl": gcp({1: 8}, invoice={"month": "202602"}), "march.jsonl": gcp({1: 16})})
    assert desk.days() == {1: 24}


def console(workspace, dollars):
    return lines("usage_date_utc,workspace,cost_usd", ("2026-03-01", workspace, dollars))


def cost_report(cents):
    return json.dumps({"data": [{"starting_at": "2026-03-01", "results": [{"amount": cents, "workspace_id": "w1"}]}]})


def test_anthropics_workspaces_add_up_but_never_with_the_api(desk):
    desk.deliver({"shop.csv": console("Shop", 1)})
    desk.deliver({"lab.csv": console("Lab", 2)})
    assert desk.total() == 3
    desk.deliver({"api.json": cost_report("400")})
    assert desk.total() == 4
    desk.deliver({"all.csv": joined(console("Shop", 3), console("Lab", 2))})
    assert desk.total() == 5
    assert desk.store.unload("all.csv").emptied_days == []
    assert desk.total() == 4


def test_anthropics_api_beats_a_console_file_of_the_same_load(desk):
    desk.deliver({"in/a.csv": console("Shop", 4), "in/b.json": cost_report("400.4")})
    assert desk.total() * 1000 == 4004


def test_only_the_columns_that_a_formula_needs_are_required(desk):
    desk.deliver(
        {
            "ea.csv": "SubscriptionId,Date,Cost,BillingCurrency\ns,3/1/2026,1,USD",
            "mca.csv": "date,costInBillingCurrency,billingCurrency\n3/1/2026,2,USD",
            "cur.csv": "lineItem/UsageStartDate,lineItem/LineItemType,lineItem/UnblendedCost\n2026-03-01,Usage,4",
            "github.csv": "date,product,net_amount\n2026-03-01,actions,8",
        }
    )
    assert desk.totals("vendor") == {"azure": 3, "aws": 4, "github": 8}


def test_a_cloudflare_snapshot_loaded_again_replaces_itself(desk):
    header = "snapshot_date,line_item_id,service,amount_usd,account_id"
    desk.deliver({"a.csv": lines(header, ("2026-03-01", "plan", "zone", 25, "x"), ("2026-03-01", "r2", "r2", 4, "x"))})
    desk.deliver({"b.csv": lines(header, ("2026-03-01", "r2", "r2", 5, "x"))})
    assert desk.total() == 30


@pytest.mark.parametrize("order", [("native.csv", "focus.csv"), ("focus.csv", "native.csv")])
def test_a_native_export_beats_focus_on_its_own_accounts_and_days(desk, order):
    other = joined(focus({1: 10, 2: 20, 3: 30, 4: 40}), focus({1: 500}, account=LAB))
    desk.write({"native.csv": cur({1: 1, 3: 3}), "focus.csv": other})
    for name in order:
        desk.load(name)
    assert desk.days() == {1: 501, 3: 3, 4: 40}
    desk.store.unload("native.csv")
    assert desk.total() == 600


def test_an_azure_subscription_is_one_account_however_focus_spells_it(desk):
    desk.deliver({"a.csv": azure({1: 1}, "AB-12"), "b.csv": focus({1: 10}, "Microsoft", "/subscriptions/Ab-12")})
    assert desk.total() == 1


def test_neither_a_plain_csv_nor_a_monthly_table_displaces_focus(desk):
    bills = joined(focus({1: 10}), focus({1: 20}, "Alibaba Cloud", 77))
    extra = plain({1: 1}, vendor="aws", account=SHOP)
    desk.deliver({"a.csv": bills, "b.csv": extra, "monthly_20260301.csv": alibaba({1: 20})})
    assert desk.totals("raw_table") == {"focus_cost_raw": 30, "plain_charges_raw": 1, "alibaba_monthly_raw": 20}


ACTUAL = joined(azure({1: 5, 2: 5}), azure({1: 600}, charge="Purchase", pricing="Reservation"))
AMORTIZED = joined(azure({1: 5, 2: 5}), azure({2: 16}, pricing="Reservation"))


def test_azure_actual_and_amortized_win_separately(desk):
    desk.deliver({"in/a.csv": ACTUAL, "in/b.csv": AMORTIZED})
    assert desk.totals("variant") == {"actual": 610, "amortized": 26}


@pytest.mark.parametrize(("later", "totals"), [(ACTUAL, {"actual": 610}), (AMORTIZED, {"amortized": 26})])
def test_an_azure_file_from_before_any_commitment_yields_to_either_dataset(desk, later, totals):
    desk.deliver({"a.csv": azure({1: 4})})
    desk.deliver({"b.csv": later})
    assert desk.totals("variant") == totals


def test_a_newer_azure_file_without_commitments_replaces_both_datasets(desk):
    desk.deliver({"in/actual/a.csv": azure({1: 4}), "in/amortized/a.csv": azure({1: 4})})
    desk.deliver({"x/amortized/b.csv": azure({1: 6})})
    desk.deliver({"c.csv": azure({1: 7, 2: 7})})
    assert desk.totals("variant") == {"actual": 14}


@pytest.mark.parametrize(
    ("name", "bill"),
    [("actual.csv", azure({3: -3})), ("b.csv", azure({3: -3}, charge="Refund", pricing="Reservation"))],
)
def test_an_azure_file_that_its_path_or_a_refund_shows_as_actual_leaves_the_amortized_one(desk, name, bill):
    desk.deliver({"in/a.csv": AMORTIZED})
    desk.deliver({f"in/{name}": joined(azure({1: 5, 2: 5}), bill)})
    assert desk.totals("variant") == {"actual": 7, "amortized": 26}


def test_an_actual_file_that_shows_no_commitment_does_not_tie_with_its_amortized_twin(desk):
    desk.deliver({"in/a.csv": azure({1: 5, 2: 5}), "in/b.csv": AMORTIZED})
    assert desk.totals("variant") == {"actual": 10, "amortized": 26}


def test_a_file_without_rows_changes_nothing(desk):
    assert desk.deliver({"none.csv": azure({})}).entries[0].outcome is Outcome.EMPTY
    assert desk.store.files().winning_slices is None
    desk.deliver({"a.csv": cur({1: 1})})
    desk.deliver({"b.csv": cur({})})
    assert desk.days() == {1: 1}


def test_a_pull_empties_the_days_it_asked_for_in_its_own_account(desk):
    desk.deliver({"a.csv": joined(cur({1: 1, 2: 2, 3: 4}), cur({2: 8}, LAB))})
    asked = Coverage("aws", date(2026, 3, 2), date(2026, 3, 4), SHOP)
    desk.deliver({"pull.csv": cur({3: 40})}, exported_at=at(1), covers=asked)
    assert desk.days() == {1: 1, 2: 8, 3: 40}
    desk.deliver({"pull.csv": cur({})}, exported_at=at(2), covers=asked)
    assert desk.days() == {1: 1, 2: 8}


def test_a_later_pull_counts_even_if_an_earlier_one_said_the_same(desk):
    for hour, amount in enumerate((1, 2, 1)):
        desk.deliver({"pull.csv": cur({1: amount})}, exported_at=at(hour), names={desk.root / "pull.csv": "the API"})
    assert desk.totals("source_file") == {"the API": 1}


def test_a_name_that_supplies_the_day_makes_equal_bytes_other_charges(desk):
    undated = "".join(line.split(",", 1)[1] for line in alibaba({1: 5}).splitlines(keepends=True))
    desk.deliver({"in/daily_20260301.csv": undated, "in/daily_20260302.csv": undated})
    assert desk.days() == {1: 5, 2: 5}
    desk.deliver({"daily_20260303.csv": alibaba({3: 1})})
    desk.deliver({"corrected.csv": alibaba({3: 2})})
    assert desk.deliver({"copy.csv": alibaba({3: 1})}).taken == []
