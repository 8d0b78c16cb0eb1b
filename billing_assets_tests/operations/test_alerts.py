import logging

import pytest

from billing_assets.monitoring.alerts.message import Message, Topic
from billing_assets.monitoring.alerts.outbox import FinishedRun, Outbox
from billing_assets.workspace.folder import Workspace
from billing_assets_tests.operations.records import CONTRACT, COVERAGE, MAPPING, bill, edit_ledger, finding, settings
from billing_assets_tests.operations.servers import PASSWORD, SECRET_PATH, mail_server

HOUR = 3600
CHECKS = ("Contract", "Coverage", "Mapping", "Freshness")


def finish(site, *, errors=(), checks=CHECKS, job="billing", now=0):
    """Report a run, and return what was logged."""
    Outbox(Workspace(site.home)).add(FinishedRun("run-1", job, checks, list(errors)))
    return send(site, now)


def send(site, now):
    warnings = []
    Outbox(Workspace(site.home)).send(now, warnings.append)
    return warnings


@pytest.fixture
def news(site, chat):
    """What is sent after a run that leaves these findings, or None."""

    def after(findings, **run):
        edit_ledger(site, findings=findings)
        finish(site, **run)
        assert len(chat.texts) <= 1
        return chat.texts.pop() if chat.texts else None

    return after


def unmapped(*days, account="42"):
    return {MAPPING: [finding("unmapped_account", day, account, f"{len(days)} of 30") for day in days]}


def breached(*days):
    return {CONTRACT: [finding("breach", day, "no currency", blocking=True) for day in days]}


def mail_settings(mail, security="starttls"):
    return (
        f'[alerts.email]\nhost = "127.0.0.1"\nport = {mail.port}\nsecurity = "{security}"\nusername = "billing"\n'
        'sender = "billing@example.com"\nrecipients = ["a@example.com", "b@example.com"]'
    )


def test_one_message_names_each_check_with_vendor_days_and_amounts_and_links_to_the_run(site, news):
    settings(site, 'alerts.ui_url = "https://dagster.example.com/"')
    text = news(unmapped(1, 2) | breached(2))
    assert text.startswith("Billing (home): Contract blocked the run, Mapping warns\n")
    assert "aws, 2026-03-01 to 2026-03-02: account 42 (20.00 USD)" in text
    assert text.endswith("<https://dagster.example.com/runs/run-1|Open the run>")


def test_a_warning_that_goes_on_is_sent_once_and_again_when_it_comes_back(news):
    assert news(unmapped(1))
    assert not news(unmapped(1, 2))
    assert not news(unmapped(1, 2, 3))
    assert "aws, 2026-03-05: " in news(unmapped(1, 2, 3, 5))
    assert not news({})
    assert news(unmapped(1))


def test_a_new_subject_is_told_without_the_old_one(news):
    news(unmapped(1))
    text = news({MAPPING: unmapped(1, 2)[MAPPING] + unmapped(2, account="77")[MAPPING]})
    assert "account 77" in text
    assert "account 42" not in text


def test_each_blocked_day_is_news(news):
    assert news(breached(1))
    assert not news(breached(1))
    assert "aws, 2026-03-02: no currency" in news(breached(1, 2))


def test_a_change_among_the_largest_unowned_items_is_no_news(news):
    first = [finding("uncovered", 1, actual="0.5"), finding("unowned_item", 1, "i-1")]
    second = [finding("uncovered", 2, actual="0.6"), finding("unowned_item", 2, "i-2")]
    assert "nobody owns i-1" in news({COVERAGE: first})
    assert not news({COVERAGE: first + second})


def test_a_finding_is_told_with_the_run_that_evaluated_its_check(news):
    assert not news(unmapped(1), checks=["Contract"])
    assert news(unmapped(1))


def test_stale_data_is_told_once(site, news):
    site.billing("load", site.write("bill.csv", bill("2025-03-01")))
    assert "aws: data ends on 2025-03-01" in news({})
    assert not news({})


def test_a_failure_is_told_once_until_its_job_has_worked_again(news):
    assert "No space left" in news({}, errors=["No space left: tmp-0123456789abcdef"])
    assert not news({}, job="pull_github")
    assert not news({}, errors=["No space left: tmp-fedcba9876543210"])
    assert news({}, errors=["Out of memory"])
    assert not news({})
    assert news({}, errors=["Out of memory"])


def test_what_was_found_before_a_channel_was_set_up_is_still_news(site, request):
    edit_ledger(site, findings=unmapped(1))
    finish(site)
    chat = request.getfixturevalue("chat")
    finish(site)
    assert len(chat.texts) == 1


def test_users_text_stays_text_in_chat(news):
    text = news(unmapped(1, account="<!channel> ```<https://evil.example|x> &\nfake line"))
    assert "&lt;!channel&gt; '''&lt;https://evil.example|x&gt; &amp; fake line" in text
    assert (text.count("<"), text.count("```")) == (1, 2)


def test_a_long_alert_fits_one_chat_message_and_keeps_every_check():
    topics = [Topic(title=f"Check {name}", lines=["x" * 300] * 500) for name in "ABCD"]
    text = Message(workspace="home", topics=topics, link="http://127.0.0.1:3000/runs/1").as_chat()
    assert len(text) < 4000
    assert text.count("And 498 more: see 'billing status'.") == 4


def test_only_the_channel_that_failed_is_retried_and_its_secret_is_not_logged(site, chat, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    chat.status = 500
    with mail_server(site.folder) as mail:
        monkeypatch.setenv("SSL_CERT_FILE", str(mail.certificate))
        monkeypatch.setenv("BILLING_SMTP_PASSWORD", PASSWORD)
        settings(site, mail_settings(mail))
        [warning] = finish(site, errors=["Out of memory"])
        assert "webhook: The webhook answered 500." in site.billing("status").stdout
        chat.status = 200
        send(site, now=1)
        assert chat.texts == []
        send(site, now=HOUR)
        send(site, now=2 * HOUR)
    assert (len(chat.texts), len(mail.letters)) == (1, 1)
    written = warning + caplog.text + (site.home / "state/alerts.json").read_text()
    assert SECRET_PATH not in written
    assert PASSWORD not in written


@pytest.mark.parametrize("url", ["ftp://127.0.0.1/s3cr3t", "http://127.0.0.1:port/s3cr3t", "http://[/s3cr3t", "s3cr3t"])
def test_a_bad_webhook_address_is_reported_by_its_variable(site, monkeypatch, url):
    monkeypatch.setenv("BILLING_ALERT_WEBHOOK_URL", url)
    [warning] = finish(site, errors=["Out of memory"])
    assert "BILLING_ALERT_WEBHOOK_URL" in warning
    assert "s3cr3t" not in warning


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_only_to_a_verified_server_and_survives_broken_settings(site, monkeypatch, security):
    monkeypatch.setenv("BILLING_SMTP_PASSWORD", PASSWORD)
    with mail_server(site.folder, security) as mail:
        settings(site, mail_settings(mail, security))
        [warning] = finish(site, errors=["naïve\r\nBcc: x@example.com"], job="a\r\nBcc: x@example.com")
        assert "not trusted" in warning
        assert mail.logins == []

        monkeypatch.setenv("SSL_CERT_FILE", str(mail.certificate))
        settings(site, "broken = [")
        assert send(site, now=HOUR) == []
    [letter] = mail.letters
    assert (letter["To"], letter["Bcc"]) == ("a@example.com, b@example.com", None)
    assert "- naïve Bcc: x@example.com" in letter.get_content()
    assert "http://127.0.0.1:3000/runs/run-1" in letter.get_content()


def test_a_password_is_never_sent_in_the_clear(site, monkeypatch):
    monkeypatch.setenv("BILLING_SMTP_PASSWORD", PASSWORD)
    with mail_server(site.folder, "none") as mail:
        settings(site, mail_settings(mail))
        [warning] = finish(site, errors=["Out of memory"])
    assert "does not offer STARTTLS" in warning
    assert mail.logins == mail.letters == []
    settings(site, mail_settings(mail, "none"))
    assert "sent openly" in site.billing("status", expect=2).stderr
