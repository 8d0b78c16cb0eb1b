"""Tables under [sources], through Google's client and the emulator."""

from billing_assets.ingest.tables.observe import observe, unread_changes
from billing_assets_tests.bigquery.emulator import client_of
from billing_assets_tests.tables.counted import by_day


def test_tables_are_copied_followed_and_dropped(cloud_site):
    site = cloud_site
    site.billing("deploy")

    def fill(day, amount):
        with client_of(site) as client:
            client.create_dataset("alibaba", exists_ok=True)
            columns = f"'ecs' as product_code, 'CNY' as pricing_currency, {amount} as amount_after_discount"
            client.query(f"create or replace table alibaba.daily_{day} as select {columns}").result()

    fill(20260301, 1)
    fill(20260302, 2)
    settings, project = site.workspace.settings_file, site.workspace.settings.warehouse.project
    without_sources = settings.read_text()
    settings.write_text(f'{without_sources}sources.bigquery_tables = ["{project}.alibaba.daily_*"]')
    assert observe(site.workspace).bytes_billed > 0
    assert by_day(site.rows, "alibaba_daily_raw") == {"03-01": 1, "03-02": 2}
    assert unread_changes(site.workspace) == {}
    assert observe(site.workspace).bytes_billed == 0

    fill(20260302, 20)
    assert [piece.shard for piece in observe(site.workspace).copied] == [20260302]
    assert by_day(site.rows, "alibaba_daily_raw") == {"03-01": 1, "03-02": 20}

    settings.write_text(without_sources)
    observe(site.workspace)
    assert site.value("select count(*) from billing_raw.alibaba_daily_raw") == 0
