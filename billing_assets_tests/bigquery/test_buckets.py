"""Exports in a bucket, served over HTTP as Cloud Storage's JSON API does."""

from urllib.parse import unquote

import pytest

from billing_assets.ingest.store.raw_store import RawStore
from billing_assets_tests.pulls.server import Answer, Vendor, serving
from billing_assets_tests.support import as_csv, cur_line

COST_SQL = """
    select sum(line_item_unblended_cost)
    from billing_raw.aws_cur_raw inner join billing_raw.winning_slices using (part_id, usage_date)
"""


class Bucket(Vendor):
    """gs://bills, which lists one object a page."""

    def __init__(self):
        super().__init__()
        self.objects, self.generation = {}, 1_770_000_000_000_000

    def put(self, name, text):
        self.generation += 1
        self.objects[name] = (self.generation, text)

    def downloads(self):
        return [unquote(request.path.partition("/o/")[2]) for request in self.requests if request.get("alt") == "media"]

    def answer(self, request):
        if "/b/bills/" not in request.path:
            return Answer({"error": {"message": "The specified bucket does not exist."}}, 404)
        if request.get("alt") == "media":
            return Answer(self.objects[unquote(request.path.partition("/o/")[2])][1])
        names = [name for name in sorted(self.objects) if name.startswith(request.get("prefix", ""))]
        page = int(request.get("pageToken", 0))
        items = [{"name": name, "generation": str(self.objects[name][0])} for name in names[page : page + 1]]
        return Answer({"items": items} | ({"nextPageToken": str(page + 1)} if names[page + 1 :] else {}))


def bill(day, cost):
    return as_csv([cur_line(f"2026-03-0{day}", cost)])


@pytest.fixture
def bucket(monkeypatch):
    with serving(Bucket()) as server:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
        server.put("aws/", "")
        server.put("aws/one.csv", bill(1, 1))
        server.put("aws/march/two.csv", bill(2, 2))
        server.put("aws-old/three.csv", bill(3, 4))
        yield server


def test_a_folder_is_loaded_under_its_addresses_without_its_namesake(site, bucket):
    assert "gs://bills/aws/march/two.csv" in site.billing("load", "gs://bills/aws").stdout
    assert site.value(COST_SQL) == 3
    names = site.rows("select distinct source_file from billing_raw.winning_slices order by 1")
    assert names == [("gs://bills/aws/march/two.csv",), ("gs://bills/aws/one.csv",)]


def test_an_object_a_whole_bucket_and_local_files_can_be_named(site, bucket):
    site.billing("load", "gs://bills/aws/one.csv", site.write("local.csv", bill(4, 8)))
    assert site.value(COST_SQL) == 9
    site.billing("load", "gs://bills/")
    assert site.value(COST_SQL) == 15


def test_only_changed_objects_are_copied_again_and_deleted_ones_leave_the_copy(site, bucket):
    site.billing("load", "gs://bills/aws/")
    bucket.requests.clear()
    bucket.put("aws/one.csv", bill(1, 9))
    del bucket.objects["aws/march/two.csv"]
    site.billing("load", "gs://bills/aws/")
    assert bucket.downloads() == ["aws/one.csv"]
    assert site.value(COST_SQL) == 11
    assert [path.name for path in (site.workspace.state_dir / "buckets").rglob("*.csv")] == ["one.csv"]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("gs://other/aws", "The specified bucket does not exist"),
        ("gs://bills/aws/*.csv", "holds no files"),
        ("gs://bills/../aws", "is not an address in a bucket"),
        ("gs://", "is not an address in a bucket"),
    ],
)
def test_a_wrong_address_is_refused_by_load_and_run(site, bucket, address, expected):
    for command in ("load", "run"):
        assert expected in site.billing(command, address, expect=2).stderr


def test_a_denied_bucket_names_the_role(site, bucket):
    bucket.fail_from(1, Answer({"error": {"message": "No storage.objects.list access."}}, 403))
    assert "roles/storage.objectViewer" in site.billing("load", "gs://bills/aws", expect=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("aws/bad.csv", bill(5, "five"), "gs://bills/aws/bad.csv, line 2"),
        ("aws/../../outside.csv", bill(5, 5), "a name that no file can have"),
    ],
    ids=["bad amount", "bad name"],
)
def test_one_bad_object_refuses_them_all(site, bucket, name, text, expected):
    bucket.put(name, text)
    assert expected in site.billing("load", "gs://bills/aws", expect=2).stderr
    assert RawStore(site.workspace).deliveries() == []
    assert list(site.folder.rglob("outside.csv")) == []
