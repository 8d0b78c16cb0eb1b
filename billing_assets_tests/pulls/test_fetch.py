"""The command, its settings and the daily jobs."""

from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest

from billing_assets.defs.pulls import pull_definitions
from billing_assets.errors import Refusal
from billing_assets_tests.pulls.server import TOKEN, Answer
from billing_assets_tests.pulls.vendors import Anthropic, GitHub

LATELY = str(datetime.now(UTC).date() - timedelta(days=3))


def test_fetch_lands_the_days_asked_for(pulls):
    github = pulls.serve(GitHub)
    github.charge(LATELY, 5)
    ran = pulls.site.billing("fetch", "GitHub", "--from", LATELY, "--to", LATELY)
    assert "GitHub API (acme): loaded" in ran.stdout
    assert pulls.site.rows("select net_amount from billing_raw.github_usage_raw") == [(5,)]
    assert len(github.requests) == 1


def test_by_default_a_pull_runs_from_last_month_to_yesterday(pulls):
    [entry] = pulls.pull(pulls.serve(Anthropic), today="2026-01-10", first=None).entries
    assert (entry.delivery.first_day, entry.delivery.last_day) == (date(2025, 12, 1), date(2026, 1, 9))


def test_bad_usage_is_refused_before_any_request(pulls):
    github = pulls.serve(GitHub)
    for arguments, message in {
        "resend": "plain CSV",
        "anthropic": "does not set fetch.anthropic",
        "github --from 2026-03-02 --to 2026-03-01": "is after",
        "github --from 9999-01-01": "has not ended",
        "github --from 0026-03-01": "days ago",
        "github --to March": "YYYY-MM-DD",
    }.items():
        assert message in pulls.site.billing("fetch", *arguments.split(), expect=2).stderr
    assert github.requests == []


@pytest.mark.parametrize(
    "setting",
    [
        'base_url = "http://api.example.com"',
        'base_url = "http://127.0.0.1.example.com"',
        'base_url = "https://example.com:port"',
        'base_url = "api.example.com"',
        'organizations = ["acme/web"]',
        "organizations = []",
    ],
)
def test_settings_that_would_send_the_token_astray_are_refused(site, setting):
    name = setting.split()[0]
    others = "" if name == "organizations" else GitHub.settings
    site.write("home/billing.toml", f"[fetch.github]\n{setting}\n{others}")
    with pytest.raises(Refusal, match=name):
        _ = site.workspace.settings


def test_each_configured_vendor_has_a_job_that_fails_alone(pulls):
    anthropic, github = pulls.serve(Anthropic), pulls.serve(GitHub)
    anthropic.faults = {1: Answer({"error": f"no such key {TOKEN}"}, 401)}
    github.charge(LATELY, 5)
    definitions = pull_definitions(pulls.site.workspace)
    assert [(each.job.name, each.cron_schedule, each.execution_timezone) for each in definitions.schedules] == [
        (f"pull_{vendor}", "0 3 * * *", "America/Los_Angeles") for vendor in ("anthropic", "github")
    ]
    assert {each.default_status for each in definitions.schedules} == {dg.DefaultScheduleStatus.RUNNING}

    failed = definitions.get_job_def("pull_anthropic").execute_in_process(raise_on_error=False)
    assert not failed.success
    assert "ANTHROPIC_ADMIN_API_KEY" in str(failed.all_events)
    assert TOKEN not in str(failed.all_events)

    config = {"ops": {"fetch_github": {"config": {"first": LATELY}}}}
    [observed] = (
        definitions.get_job_def("pull_github").execute_in_process(config).asset_observations_for_node("fetch_github")
    )
    assert observed.asset_key.path == ["billing_raw", "github_usage_raw"]
    assert (observed.metadata["rows_pulled"].value, observed.metadata["last_day"].value) == (1, LATELY)


@pytest.mark.parametrize("settings", ["", "[fetch", "[fetch.github]"])
def test_there_are_no_jobs_without_sound_settings(site, settings):
    site.write("home/billing.toml", settings)
    assert pull_definitions(site.workspace).jobs == []
