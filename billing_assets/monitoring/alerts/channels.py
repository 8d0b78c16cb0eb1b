"""Sends one message. What a server or a library says about a failure may hold a secret, so it is never passed on."""

import logging
import os
import smtplib
import ssl
from collections.abc import Callable
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import partial

import httpx

from billing_assets.monitoring.alerts.message import Message
from billing_assets.workspace.settings.alerts import Alerts, Email
from billing_assets.workspace.settings.fetch import is_loopback

WEBHOOK_URL, SMTP_PASSWORD = "BILLING_ALERT_WEBHOOK_URL", "BILLING_SMTP_PASSWORD"
_TIMEOUT_SECONDS = 10


class NotSent(Exception):
    """Its message is safe to log."""


def channels(settings: Alerts) -> dict[str, Callable[[Message], None]]:
    """Those that are set up, by name."""
    found: dict[str, Callable[[Message], None]] = {}
    if url := os.environ.get(WEBHOOK_URL, "").strip():
        found["webhook"] = partial(_post, url)
    if settings.email:
        found["email"] = partial(_mail, settings.email)
    return found


def _post(url: str, message: Message) -> None:
    def drop(_: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger("httpx")  # it logs each request's URL
    logger.addFilter(drop)
    try:
        if not url.startswith("https://") and not (url.startswith("http://") and is_loopback(url)):
            raise NotSent(f"{WEBHOOK_URL} must start with https://. Plain http:// is for this machine only.")
        payload = {"text": message.as_chat(), "unfurl_links": False}
        reply = httpx.post(url, json=payload, timeout=_TIMEOUT_SECONDS, trust_env=not is_loopback(url))
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
        raise NotSent(f"The webhook was not reached ({type(error).__name__}). Check {WEBHOOK_URL}.") from None
    finally:
        logger.removeFilter(drop)
    if not reply.is_success:
        raise NotSent(f"The webhook answered {reply.status_code}.")


def _mail(settings: Email, message: Message) -> None:
    if settings.username and not os.environ.get(SMTP_PASSWORD):
        raise NotSent(f"alerts.email has a username, but {SMTP_PASSWORD} is not set.")
    try:
        with _connect(settings) as server:
            if settings.security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if settings.username:
                server.login(settings.username, os.environ[SMTP_PASSWORD])
            server.send_message(_letter(settings, message))
    except smtplib.SMTPAuthenticationError:
        raise NotSent(f"{settings.host} refused the login. Check alerts.email.username and {SMTP_PASSWORD}.") from None
    except ssl.SSLCertVerificationError as error:
        raise NotSent(f"The certificate of {settings.host} is not trusted: {error.verify_message}.") from None
    except smtplib.SMTPNotSupportedError:
        raise NotSent(f"{settings.host} does not offer STARTTLS or logins. Check alerts.email.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "smtp_code", type(error).__name__)
        raise NotSent(f"{settings.host} did not take the mail ({cause}). Check alerts.email.") from None


def _connect(settings: Email) -> smtplib.SMTP:
    if settings.security == "tls":
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(settings.host, settings.port, timeout=_TIMEOUT_SECONDS, context=context)
    return smtplib.SMTP(settings.host, settings.port, timeout=_TIMEOUT_SECONDS)


def _letter(settings: Email, message: Message) -> EmailMessage:
    letter = EmailMessage()
    letter["Subject"] = message.subject
    letter["From"] = settings.sender
    letter["To"] = ", ".join(settings.recipients)
    letter["Date"] = formatdate()
    letter["Message-ID"] = make_msgid(domain=settings.sender.partition("@")[2])
    letter["Auto-Submitted"] = "auto-generated"
    letter.set_content(message.as_mail(), cte="quoted-printable")
    return letter
