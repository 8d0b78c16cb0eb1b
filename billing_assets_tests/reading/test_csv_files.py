import gzip

import pytest

from billing_assets.ingest.reading import limits

HEADER = "snapshot_date,line_item_id,amount_usd,description"
FIRST = "2026-03-01,a,1.5,café"
SECOND = "2026-03-02,b,-20,plan"
CLEAN = f"{HEADER}\n{FIRST}\n{SECOND}\n"

SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": f"{HEADER}\r\n{FIRST}\n{SECOND}\r",
    "no last line end": CLEAN.rstrip(),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("1.5", "1,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": '"March,\nall zones",,,\n\n' + CLEAN,
    "empty rows": f"{HEADER}\n\n,,,\n{FIRST}\n   \n,\n{SECOND}\n , ,,\n",
    "padding": CLEAN.replace(",", " , ").replace("\n", "\t\n"),
    "header in words": CLEAN.replace(HEADER, "Snapshot Date,Line Item ID,Amount (USD),DESCRIPTION"),
    "localised header": CLEAN.replace("description", "Beschreibung (Description)"),
    "joined end to end": f"\ufeff{HEADER}\n{FIRST}\n\ufeff{HEADER}\n{SECOND}\n",
    "Windows-1252": CLEAN.encode("cp1252"),
    "Windows-1252, packed": gzip.compress(CLEAN.encode("cp1252")),
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "two spellings of a column": f"{HEADER},AmountUSD,Description\n{FIRST},1.50,\n2026-03-02,b,,,-20,plan\n",
    "empty last columns": CLEAN.replace("\n", ",,\n"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_resaved_file_gives_the_clean_rows(reader, content):
    rows = reader.rows(content, "usage_date::varchar, line_item_id, amount_usd::double, description")
    assert rows == [("2026-03-01", "a", 1.5, "café"), ("2026-03-02", "b", -20, "plan")]


BROKEN = {
    "bad value": (f'{HEADER}\n2026-03-01,a,1,"x\ny"\n\n2026-03-01,b,twelve,\n', 'line 5: amount_usd is "twelve"'),
    "bad value under a title": (f"March\n{HEADER}\n \n2026-03-01,b,twelve,\n", 'line 4: amount_usd is "twelve"'),
    "no amount": (f"{CLEAN}2026-03-03,c,NULL,x\n", "line 4: amount_usd is empty"),
    "totals": (f"{CLEAN},Total,-18.5,\n", "row of totals"),
    "short last row": (f"{CLEAN}2026-03-03,c,1", "line 4: the header has 4 cells"),
    "unquoted comma": (f"{CLEAN}2026-03-03,c,1,200,x\n", "line 4: the header has 4 cells"),
    "open quote": (f'{CLEAN}2026-03-03,c,1,"pl', "line 4: a quoted value"),
    "quote that swallows rows": (f'{HEADER}\n2026-03-03,c,1,"pl\n{FIRST}\n', "line 2: a quoted value"),
    "two columns that differ": (
        f"{HEADER},AmountUSD\n{FIRST},1.5\n{SECOND},20\n",
        'line 3: amount_usd is "-20", which d',
    ),
    "joined in another order": (f"{CLEAN}snapshot_date,amount_usd,line_item_id,description\n", "line 4"),
    "amount column missing": (CLEAN.replace("amount_usd", "x"), "Cloudflare snapshot, but has no column amount_usd"),
    "unknown columns": ("name,age\nx,3\n", "(name, age)"),
    "UTF-16 without its mark": (CLEAN.encode("utf-16-le"), "CSV UTF-8"),
    "bad value in Windows-1252": (f"{CLEAN}2026-03-03,c,zwölf,\n".encode("cp1252"), 'line 4: amount_usd is "zwölf"'),
    "NUL": (CLEAN.replace("plan", "plan\0"), "line 3: there is a NUL character"),
    "day number": (CLEAN.replace("2026-03-02", "46083"), "a spreadsheet's day number"),
    "lone mark": (f"{HEADER}\n2026-03-01,a,1.200,\n".replace(",", "\t"), "for decimals or thousands"),
    "nothing": ("", "empty"),
    "long line": (CLEAN + FIRST + "x" * limits.LINE_BYTES, "line 4: the line is longer"),
}


@pytest.mark.parametrize(("content", "says"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_refused_with_its_place(reader, content, says):
    assert says in reader.refusal(content)


def test_a_header_alone_has_no_rows(reader):
    assert reader.rows(HEADER, "*") == []


def test_source_row_counts_rows_under_the_header_but_not_blank_lines(reader):
    content = f"{HEADER}\n{FIRST}\n\n,,,\n{SECOND}\n"
    assert reader.column(content, "source_row") == ["1", "3"]
    assert reader.column(gzip.compress(f"Title\n{content}".encode()), "source_row") == ["1", "3"]


def test_a_name_with_wildcards_reads_only_that_file(reader):
    reader.write(f"{HEADER}\n{FIRST}\n", "it's1.csv")
    assert reader.column(CLEAN, "line_item_id", "it's[1].csv") == ["a", "b"]


def test_a_chinese_consoles_file_is_read(reader):
    header = (
        "账单信息/账单日期,产品信息/产品Code,资源信息/实例ID（出账粒度）,应付信息/应付金额（含税）,定价信息/定价币种"
    )
    content = f"{header}\n20260301,oss,存储,7.5,CNY\n".encode("gb18030")
    assert reader.rows(content, "instance_id, payable_amount") == [("存储", 7.5)]


MANY_ROWS = f"{HEADER}\n" + f"{SECOND}\n" * 4000


def test_the_first_accent_may_come_late(reader):
    assert reader.column(f"{MANY_ROWS}{FIRST}\n".encode("cp1252"), "description")[-1] == "café"


def test_the_last_row_may_settle_the_decimal_mark_and_the_day_order(reader):
    content = MANY_ROWS.replace(",", "\t").replace("\n", "\n03/04/2026\ta\t1.200\t\n", 1) + "25/04/2026\tz\t0,5\t\n"
    assert reader.rows(content, "usage_date::varchar, amount_usd")[0] == ("2026-04-03", 1200)


def test_only_other_encodings_than_utf8_are_held_in_memory(reader, monkeypatch):
    monkeypatch.setattr(limits, "OTHER_ENCODING_BYTES", 10)
    assert "not UTF-8, and is over the limit" in reader.refusal(CLEAN.encode("cp1252"))
    assert reader.column(SAVED_AS["mixed line ends"], "description") == ["café", "plan"]


@pytest.mark.parametrize("form", ["{}\n", "[{}]"])
def test_json_that_powershell_saved_is_read(reader, form):
    row = '{"snapshot_date": "2026-03-01", "line_item_id": "é", "amount_usd": 1}'
    assert reader.column(form.format(row).encode("utf-16"), "line_item_id", "bill.json") == ["é"]
