import gzip
import hashlib
import io
import zipfile

import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.layout import Layout
from billing_assets.ingest.reading import Skipped, content_hash, limits, recognise
from billing_assets.ingest.vendors.cloudflare import CLOUDFLARE

BILL = b"snapshot_date,line_item_id,amount_usd\n" + b"".join(b"2026-03-01,%d,1\n" % n for n in range(9000))
GZIPPED = gzip.compress(BILL)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


PACKED = {
    "plain": BILL,
    "gzip": GZIPPED,
    "joined gzips": gzip.compress(BILL[:999]) + gzip.compress(BILL[999:]),
    "zip": zipped({"../../bill.csv": BILL}),
    "gzip in a zip": zipped({"bill.csv.gz": GZIPPED}),
}


@pytest.mark.parametrize("content", PACKED.values(), ids=PACKED)
def test_packing_and_name_change_neither_rows_nor_hash(reader, content):
    assert len(reader.rows(content, "*", "misnamed.parquet")) == 9000
    (export,) = recognise(reader.folder / "misnamed.parquet")
    assert content_hash(export) == hashlib.sha256(BILL).hexdigest()


def test_each_member_of_a_zip_is_its_own_file(reader):
    found = recognise(reader.write(zipped({"a/1.csv": BILL, "a/2.csv": BILL, "b/README.md": "Hello"})))
    assert [(item.member, isinstance(item, Skipped)) for item in found] == [
        ("a/1.csv", False),
        ("a/2.csv", False),
        ("b/README.md", True),
    ]
    assert [item.member for item in recognise(found[0].path, "a/2.csv")] == ["a/2.csv"]


UNUSABLE = {
    "cut-off gzip": (GZIPPED[:-400], "cut off"),
    "gzip without its trailer": (GZIPPED[:-8], "cut off"),
    "gzip with a wrong checksum": (GZIPPED[:-8] + b"0000" + GZIPPED[-4:], "damaged"),
    "cut-off zip": (PACKED["zip"][:-30], "cut off"),
    "zip in a zip": (zipped({"inner.zip": PACKED["zip"]}), "Unpack it first"),
    "zip with a manifest": (zipped({"a.csv": BILL, "a-Manifest.json": "{}"}), "Unzip it first"),
    "damaged workbook": (zipped({"[Content_Types].xml": "<x/>"}), "cannot be read as a workbook"),
    "unknown table": (b"a,b,c,d\n1,2,3,4\n", "known billing export"),
}


@pytest.mark.parametrize(("content", "says"), UNUSABLE.values(), ids=UNUSABLE)
def test_what_may_be_a_bill_but_cannot_be_read_is_refused(reader, content, says):
    assert says in reader.refusal(content, "download")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", BILL),
        (".~lock.bill.csv#", b"x"),
        ("~$bill.xlsx", b"x"),
        ("bill.csv.crdownload", BILL),
        ("invoice", b"%PDF-1.7"),
        ("chart.csv", b"\x89PNG"),
        ("notes.txt", b"Ask finance, then load."),
        ("_SUCCESS", b""),
        ("shard.jsonl", b""),
        ("reply.json", b"[]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_plainly_no_bill_is_skipped(reader, name, content):
    (found,) = recognise(reader.write(content, name))
    assert isinstance(found, Skipped)


@pytest.mark.parametrize(
    ("lowered", "content"),
    [
        ({"FILE_BYTES": 1000}, BILL),
        ({"FILE_BYTES": len(BILL) - 1}, GZIPPED),
        ({"EXPANSION": 2, "EXPANSION_ALLOWANCE_BYTES": 0}, GZIPPED),
        ({"EXPANSION": 2, "EXPANSION_ALLOWANCE_BYTES": 0}, PACKED["zip"]),
        ({"ZIP_MEMBERS": 0}, PACKED["zip"]),
        ({"COLUMNS": 2}, BILL),
    ],
    ids=["size", "unpacked size", "gzip expansion", "zip expansion", "members", "columns"],
)
def test_input_past_a_limit_is_refused(reader, monkeypatch, lowered, content):
    for name, value in lowered.items():
        monkeypatch.setattr(limits, name, value)
    assert "the limit of" in reader.refusal(content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"missing\.csv"):
        recognise(tmp_path / "missing.csv")


def test_the_most_specific_layout_wins(reader):
    header = "vendor,date,amount,currency,ChargePeriodStart,BilledCost,ProviderName,BillingCurrency"
    assert recognise(reader.write(header))[0].layout.name == "FOCUS"


@pytest.mark.parametrize("period", ["daily", "monthly"])
def test_the_file_name_chooses_alibabas_table(reader, period):
    header = "partition_date,product_code,amount_after_discount,pricing_currency"
    assert recognise(reader.write(header, f"{period}_20260301.csv"))[0].layout.table.name == f"alibaba_{period}_raw"


def test_a_layout_cannot_name_a_column_that_its_table_lacks():
    with pytest.raises(ValueError, match="amout"):
        Layout(name="Typo", table=CLOUDFLARE, signature=("x",), required=("amout",))
