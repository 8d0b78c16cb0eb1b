import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from billing_assets.ingest.reading import Export, content_hash, recognise
from billing_assets.spreadsheets import workbooks
from billing_assets_tests.reading.bills import workbook

HEADER = ["vendor", "date", "service", "amount", "currency", "account_id"]
SEATS = ["acme", date(2026, 3, 4), "seats", 1.234, "USD", 123456789012]


def test_a_sheet_gives_the_values_that_it_stores(reader):
    typed = ["acme", "25/03/2026", 1.5, "12,5", "EUR", "007"]
    summed = ["acme", datetime.fromisoformat("2026-03-05 10:30"), None, 0.1 + 0.2, "USD"]
    content = workbook(Charges=[["March"], [], HEADER, SEATS, [], typed, summed])
    assert reader.rows(content, "usage_start::varchar, service, amount, account_id", "bill.xlsx") == [
        ("2026-03-04 00:00:00", "seats", Decimal("1.234"), "123456789012"),
        ("2026-03-25 00:00:00", "1.5", Decimal("12.5"), "007"),
        ("2026-03-05 10:30:00", None, Decimal("0.3"), None),
    ]


REFUSED = {
    "a long id": ([HEADER, [*SEATS[:5], 1234567890123456]], "row 2: account_id"),
    "a failed formula": ([HEADER, [*SEATS[:3], "#REF!", "USD"]], 'row 2: amount is "#REF!"'),
    "text beside stored numbers": ([HEADER, [*SEATS[:3], 12.5, "EUR"], [*SEATS[:3], "1.200", "EUR"]], "row 3: amount"),
    "totals": ([HEADER, SEATS, ["Total", None, None, 1.234]], "row of totals"),
    "no currency": ([HEADER[:4], SEATS[:4]], "has no column currency"),
    "no bill": ([["name", "age"], ["x", 3]], "(name, age)"),
}


@pytest.mark.parametrize(("rows", "says"), REFUSED.values(), ids=REFUSED)
def test_a_sheet_that_would_be_misread_is_refused(reader, rows, says):
    assert says in reader.refusal(workbook(Notes=[], Charges=rows), "bill.xlsx")


def test_each_visible_sheet_with_a_bill_is_an_export(reader):
    content = workbook(Summary=[["Total", 2]], March=[HEADER, SEATS], April=[HEADER], Old=[HEADER], hidden=["Old"])
    path = reader.write(content, "misnamed.csv")
    assert [found.member for found in recognise(path) if isinstance(found, Export)] == ["March", "April"]
    assert [found.member for found in recognise(path, "April")] == ["April"]


def test_a_sheet_is_known_by_its_cells(reader):
    sheets = workbook(A=[HEADER, SEATS], B=[HEADER, SEATS], C=[HEADER, SEATS, SEATS])
    first, copy, longer = map(content_hash, recognise(reader.write(sheets, "bill.xlsx")))
    assert first == copy != longer


def test_a_workbook_past_the_limit_is_refused(reader, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    assert "the limit of" in reader.refusal(workbook(A=[HEADER]), "bill.xlsx")


def test_the_sheets_of_a_workbook_add_up(site):
    april = ["acme", date(2026, 4, 4), "seats", 2, "USD"]
    site.write("bill.xlsx", workbook(March=[HEADER, SEATS], April=[HEADER, april]))
    site.billing("load", "bill.xlsx")
    asked = site.billing("query", "select sum(amount) as total from billing_raw.plain_charges_raw", "--format", "json")
    assert json.loads(asked.stdout) == [{"total": 3.234}]
