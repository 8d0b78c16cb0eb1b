import csv
import io
import json
from decimal import Decimal

import pytest

AWS_LINE = {
    "line_item_usage_account_id": "011111111111",
    "line_item_line_item_type": "Usage",
    "line_item_usage_start_date": "2026-03-01",
    "line_item_unblended_cost": "1",
}
AZURE_LINE = {"SubscriptionId": "s", "Date": "03/04/2026", "MeterId": "m", "Cost": "1", "BillingCurrency": "EUR"}
COST, START, ACCOUNT = "line_item_unblended_cost", "line_item_usage_start_date", "line_item_usage_account_id"


def bill(column, values, line=AWS_LINE, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({**line, column: None}), delimiter=separator)
    writer.writeheader()
    writer.writerows({**line, column: value} for value in values)
    return text.getvalue()


def amounts(reader, content):
    return [amount for (amount,) in reader.rows(content, COST)]


def test_amounts_are_exact_however_they_are_spelled(reader):
    spelled = {
        "4.0E-7": "0.0000004",
        "0.0000000005": "0.000000001",
        "1000000000000.000000001": "1000000000000.000000001",
        "1.234": "1.234",
        "1,234.50": "1234.5",
        "1,234,567": "1234567",
        "1 234.50": "1234.5",
        "(12.50)": "-12.5",
        "−3": "-3",
        "-$1,200.00": "-1200",
        "7 USD": "7",
    }
    assert amounts(reader, bill(COST, spelled)) == [Decimal(amount) for amount in spelled.values()]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["1,234", "1.234,5", "4,0E-2"], ["1.234", "1234.5", "0.04"]), (["1.234", "0.5"], ["1.234", "0.5"])],
)
def test_a_file_with_semicolons_shows_its_own_decimal_mark(reader, cells, expected):
    assert amounts(reader, bill(COST, cells, separator=";")) == [Decimal(amount) for amount in expected]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,234"], ","), (["1.234"], ";"), (["2,5", "1.234"], ";"), (["2.5", "1,234"], ";"), (["2,5", "1.234"], "\t")],
)
def test_a_mark_that_may_group_thousands_is_refused(reader, cells, separator):
    assert f'"{cells[-1]}"' in reader.refusal(bill(COST, cells, separator=separator))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *((COST, value) for value in ("NaN", "inf", "1e13", "1e40", "€5", "1.2.3", "--5")),
        *((START, value) for value in ("03/04/2026", "03/04/26", "2026-02-30", "46082", "infinity", "1970-01-01")),
        (START, "2026-03-01 10:00:00 PST"),
        (ACCOUNT, "1.23E+11"),
        ("line_item_currency_code", "dollars"),
        ("resource_tags", '{"app": "we'),
        ("resource_tags", "web"),
        ("resource_tags", '["web"]'),
        ("product", '{"product_name":'),
    ],
)
def test_a_bad_value_is_refused_by_line_and_value(reader, column, value):
    message = reader.refusal(bill(column, [value]))
    assert "line 2" in message
    assert f'"{value}"' in message


def test_a_quantity_may_be_larger_than_any_amount(reader):
    assert reader.rows(bill("line_item_usage_amount", ["5e15"]), "line_item_usage_amount") == [(5 * 10**15,)]


def test_times_become_utc(reader):
    spelled = {
        "2026-03-04T05:06:07Z": "2026-03-04 05:06:07",
        "2026-03-04 05:06:07.5 UTC": "2026-03-04 05:06:07.5",
        "2026-03-04T23:00:00-08:00": "2026-03-05 07:00:00",
        "2026-03-04 01:00:00 +0530": "2026-03-03 19:30:00",
        "2026-03-04 01:00:00+00": "2026-03-04 01:00:00",
        "2026/3/4 5:06": "2026-03-04 05:06:00",
        "20260304": "2026-03-04 00:00:00",
        "04.03.2026": "2026-03-04 00:00:00",
        "14/03/2026": "2026-03-14 00:00:00",
        "3/14/2026 1:30 PM": "2026-03-14 13:30:00",
        "Mar 4, 2026": "2026-03-04 00:00:00",
        "04-Mar-26": "2026-03-04 00:00:00",
    }
    assert reader.column(bill(START, spelled), START) == list(spelled.values())


def test_azure_dates_are_month_first(reader):
    content = bill("Date", ["03/04/2026", "3/4/2026", "3/4/26", "2026-03-04"], AZURE_LINE)
    assert reader.column(content, "usage_date") == ["2026-03-04"] * 4


def test_an_azure_date_that_a_spreadsheet_may_have_turned_round_is_refused(reader):
    assert '"03.04.2026"' in reader.refusal(bill("Date", ["03.04.2026"], AZURE_LINE))


def test_aws_account_ids_get_back_their_leading_zeros(reader):
    content = bill(ACCOUNT, ["11111111111", "11111111111.0", '="011111111111"', "999999"])
    assert reader.column(content, ACCOUNT) == ["011111111111"] * 3 + ["999999"]


def test_currencies_are_upper_case(reader):
    assert reader.column(bill("line_item_currency_code", ["eur"]), "line_item_currency_code") == ["EUR"]


def test_tags_of_every_shape_become_one_object(reader):
    shapes = [
        '{"user_app": "a,b", "user_n": 1, "user_none": null, "user_blank": " "}',
        '"app": "a,b","n": "1","app": "later"',
        '[{"key": "app", "value": "a,b"}, {"Key": "n", "Value": "1"}]',
        "key:app value:a,b; key:n value:1; key:bare",
        "{user_app=a,b, user_n=1}",
        "app = a,b; n=1;",
    ]
    tags = reader.column(bill("resource_tags", [*shapes, "{}", "", '{"app": ""}']), "resource_tags")
    assert tags == ['{"app":"a,b","n":"1"}'] * len(shapes) + [None] * 3


def test_tag_columns_keep_their_keys(reader):
    columns = {"resourceTags/user:CostCenter": 'a"b', "resourceTags/aws:createdBy": "me", "resourceTags/user:it's": "x"}
    columns |= {f"resourceTags/user:unused{number}": "" for number in range(1200)}
    (tags,) = reader.column(bill("resource_tags_user_cost_center", ["c"], AWS_LINE | columns), "resource_tags")
    assert json.loads(tags) == {"CostCenter": 'a"b', "aws:createdBy": "me", "it's": "x", "cost_center": "c"}


def test_the_product_map_names_the_service(reader):
    listed = '[{"key": "product_name", "value": "RDS"}]'
    content = bill("product", ['{"product_name": "EC2"}', "{region=x, product_name=S3}", listed, "{}", "[]", ""])
    assert reader.column(content, "product_product_name") == ["EC2", "S3", "RDS", None, None, None]


def test_a_payload_is_always_json(reader):
    line = {"snapshot_date": "2026-03-01", "line_item_id": "a", "amount_usd": 1}
    payloads = [{"id": 1}, '{"id": 1}', "plain words", "NaN", "", None]
    content = "\n".join(json.dumps(line | {"raw_payload": payload}) for payload in payloads)
    assert reader.column(content, "raw_payload") == ['{"id":1}', '{"id":1}', '"plain words"', '"NaN"', None, None]
