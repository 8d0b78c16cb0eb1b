"""[sources] buckets: the sensor, and the runs that it asks for. They take data in, and build nothing."""

import time
from datetime import date

import dagster as dg
import pytest

from billing_assets.answers.closing.readiness import waiting_for
from billing_assets.defs import sensors
from billing_assets.defs.assembly import all_definitions
from billing_assets.defs.resources import Billing
from billing_assets.defs.sources import WINNERS
from billing_assets.ingest.files.buckets.watch import WatchedBuckets
from billing_assets.workspace.folder import Workspace
from billing_assets_tests.buckets.servers import SECRET, error, is_listing
from billing_assets_tests.buckets.test_loading import MANIFEST, hours_later
from billing_assets_tests.store.bills import LAB, cur
from billing_assets_tests.store.test_manifests import PERIOD, legacy


class Watcher:
    def __init__(self, desk, *places, settle_seconds=0):
        settings = f"[sources]\nbuckets = {list(places)}\n[schedule]\nsettle_seconds = {settle_seconds}\n"
        desk.write({"home/billing.toml": f"{settings}[warehouse]\nthreads = 1\n"})
        self.workspace, self._settle_seconds = Workspace(desk.root / "home"), settle_seconds
        self.buckets = WatchedBuckets(self.workspace)

    def has_work(self):
        return not isinstance(sensors._new_objects(self.workspace, time.time()), dg.SkipReason)

    def take(self):
        """As the daily run does, whether or not there is work."""
        self.buckets.take(print, settle_seconds=self._settle_seconds)

    def follow(self):
        assert self.has_work()
        self.take()
        assert not self.has_work()


def test_the_sensor_only_lists_and_its_run_loads_observes_and_checks(desk, bucket):
    bucket.put(run := legacy("a", cur({1: 1})) | {"costs/typo.csv": cur({2: "two"}, LAB)})
    watcher = Watcher(desk, f"{bucket.address}/costs/")
    definitions, key = all_definitions(watcher.workspace), dg.AssetKey(["buckets", f"s3_{bucket.name}_costs"])
    assert definitions.resolve_asset_graph().get(WINNERS).parent_keys == {key}
    with dg.DagsterInstance.ephemeral() as instance:
        context = dg.build_sensor_context(instance, resources={"billing": Billing(home=str(desk.root / "home"))})
        [request] = sensors.watched_buckets(context)
        assert bucket.downloads() == []
        result = definitions.resolve_job_def("billing").execute_in_process(
            request.run_config, instance, asset_selection=request.asset_selection
        )
        assert (desk.total(), bucket.downloads()) == (1, sorted(run))
        assert isinstance(sensors.watched_buckets(context), dg.SkipReason)
    assert [each.method for each in bucket.front.requests] == ["HEAD", "GET"]  # the region, and the listing
    assert result.asset_observations_for_node("billing_sources")[0].asset_key == key
    [check] = (each for each in result.get_asset_check_evaluations() if each.check_name.lower() == "buckets")
    assert not check.passed
    assert f"{bucket.address}/costs/typo.csv, line 2" in f"{check.description}{check.metadata}"


def test_refused_and_unloaded_objects_stay_out_and_are_not_fetched_again(desk, bucket, billing):
    bucket.put({"good.csv": cur({1: 1}), "wrong.csv": cur({2: 2}), "typo.csv": cur({3: "four"}), "README.md": "Bills"})
    watcher = Watcher(desk, bucket.address)
    watcher.follow()
    billing("unload", "wrong.csv")
    bucket.downloads()
    watcher.take()
    assert not watcher.has_work()
    assert (desk.total(), bucket.downloads()) == (1, [])
    assert f"{bucket.address}/typo.csv, line 2" in billing("status")

    bucket.put({"typo.csv": cur({3: 4}), "wrong.csv": cur({2: 2}), "another.csv": cur({4: "eight"})})
    watcher.follow()
    assert (desk.total(), bucket.downloads()) == (5, ["another.csv", "typo.csv"])
    bucket.delete("another.csv")
    watcher.follow()
    assert watcher.buckets.warnings() == []


def test_a_file_in_doubt_is_held_and_shown_until_the_user_rules(desk, bucket, billing):
    watcher = Watcher(desk, bucket.address)
    for objects in ({"full.csv": cur({1: 100})}, {"small.csv": cur({1: 1})}):
        bucket.put(objects)
        watcher.follow()
    assert desk.total() == 100
    assert f"{bucket.address}/small.csv" in billing("status")
    bucket.downloads()
    billing("load", "--replace", f"{bucket.address}/small.csv")
    assert (desk.total(), desk.warnings(), bucket.downloads()) == (1, [], [])


def test_a_new_month_waits_for_its_manifest_and_for_quiet(desk, bucket):
    watcher = Watcher(desk, bucket.address, settle_seconds=60)
    run = legacy("a", cur({1: 1}), cur({2: 2}))
    with hours_later(-0.1):
        bucket.put({key: run[key] for key in [f"costs/{PERIOD}/a/costs-1.csv"]})
    watcher.follow()
    bucket.put(run)
    assert not watcher.has_work()
    watcher.take()
    assert desk.store.deliveries() == []
    assert all(key.endswith(".json") for key in bucket.downloads())
    with hours_later(0.1):
        watcher.follow()
    assert desk.total() == 3


def test_an_object_that_is_not_loaded_yet_holds_up_a_close(desk, bucket):
    watcher, march = Watcher(desk, bucket.address), date(2026, 3, 1)
    bucket.put({"bill.csv": cur({1: 1})})
    [reason] = waiting_for(watcher.workspace, march)
    assert "waits in a bucket" in reason
    watcher.follow()
    assert list(waiting_for(watcher.workspace, march)) == []


def test_an_export_that_stays_incomplete_is_refused_after_an_hour(desk, bucket):
    bucket.put({MANIFEST: legacy("a", cur({1: 1}))[MANIFEST]})
    watcher = Watcher(desk, bucket.address)
    watcher.follow()
    assert watcher.buckets.warnings() == []
    with hours_later(2):
        watcher.follow()
    assert "which is missing" in watcher.buckets.warnings()[0]


def test_a_denied_bucket_warns_once_and_holds_up_no_other(desk, bucket):
    bucket.put({"open/bill.csv": cur({1: 1}), "shut/bill.csv": cur({2: 2})})
    watcher = Watcher(desk, *(f"{bucket.address}/{folder}" for folder in ("shut", "open")))
    bucket.front.meddle = lambda request: request.args.get("prefix") == "shut/" and error(403, "AccessDenied")
    watcher.follow()
    [warning] = watcher.buckets.warnings()
    assert (desk.total(), warning.startswith(f"{bucket.address}/shut was denied")) == (1, True)
    bucket.front.meddle = lambda _: None
    watcher.follow()
    assert (desk.total(), watcher.buckets.warnings()) == (3, [])


@pytest.mark.parametrize("key", [MANIFEST, f"costs/{PERIOD}/a/costs-1.csv"])
def test_an_object_that_cannot_be_downloaded_warns_and_is_tried_again(desk, bucket, key):
    bucket.put(legacy("a", cur({1: 1})) | {"lab.csv": cur({1: 2}, LAB)})
    watcher = Watcher(desk, bucket.address)
    bucket.front.meddle = lambda each: not is_listing(each) and each.path.endswith(key) and error(403, "AccessDenied")
    watcher.take()
    [warning] = watcher.buckets.warnings()
    assert (desk.total(), f"{key} was denied" in warning) == (2, True)
    bucket.front.meddle = lambda _: None
    watcher.follow()
    assert (desk.total(), watcher.buckets.warnings()) == (3, [])


def test_a_run_by_hand_takes_the_buckets_in(desk, bucket, billing, monkeypatch):
    monkeypatch.setattr("billing_assets.cli.running._plan_runs", lambda *_: (None, []))  # which spares a build
    bucket.put({"bill.csv": cur({1: 1})})
    Watcher(desk, bucket.address, settle_seconds=60)
    assert f"{bucket.address}/bill.csv: loaded" in billing("run")
    assert desk.total() == 1


def test_a_signature_in_the_settings_is_refused_and_not_repeated(desk, billing):
    desk.write({"home/billing.toml": f'[sources]\nbuckets = ["az://bills/aws?sig={SECRET}"]\n'})
    said = billing("status", expect=2)
    assert "az://CONTAINER@ACCOUNT/FOLDER" in said
    assert SECRET not in said
