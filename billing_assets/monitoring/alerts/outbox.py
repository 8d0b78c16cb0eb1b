"""Alerts are written down before they are sent, and each channel's are tried until they arrive."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from filelock import FileLock
from pydantic import BaseModel

from billing_assets.build.checks import name_in_dagster
from billing_assets.errors import Refusal
from billing_assets.json_records import read_record, write_record
from billing_assets.monitoring.alerts.already_sent import AlreadySent
from billing_assets.monitoring.alerts.channels import NotSent, channels
from billing_assets.monitoring.alerts.message import Message, Topic
from billing_assets.monitoring.failing_checks import SOURCE_CHECKS, model_checks
from billing_assets.monitoring.freshness import observe_raw
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.settings.alerts import Alerts

UI_URL = "BILLING_UI_URL"
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 30, 3600
_MOST_UNSENT = 200
_SECONDS_FOR_SENDING = 20  # Dagster ends a tick after 60


@dataclass(frozen=True)
class FinishedRun:
    id: str
    job: str
    checks: Collection[str]  # those that it evaluated, by their names in Dagster
    errors: list[str]  # why it failed, unless a check blocked it


class Unsent(BaseModel):
    channel: str
    message: Message
    tries: int = 0
    due_at: float = 0
    error: str = ""


class _State(BaseModel):
    settings: Alerts = Alerts()  # as last read, so that a broken billing.toml can be reported too
    told: AlreadySent = AlreadySent()
    unsent: list[Unsent] = []


class Outbox:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._record = workspace.state_dir / "alerts.json"

    def unsent(self) -> list[Unsent]:
        return read_record(self._record, _State).unsent

    def add(self, run: FinishedRun) -> None:
        """Queue one message for each channel, if the run has news."""
        with self._changing() as state:
            if not (names := channels(state.settings)):
                return
            topics = state.told.new_failures(run.job, run.errors)
            if run.checks:
                with suppress(Refusal):  # the run has failed for the same reason
                    topics += self._check_news(state.told, run)
            if topics:
                base = state.settings.ui_url or os.environ.get(UI_URL, "http://127.0.0.1:3000")
                message = Message(
                    workspace=self._workspace.root.name,
                    topics=sorted(topics, key=lambda topic: not topic.is_severe),
                    link=f"{base.rstrip('/')}/runs/{run.id}",
                )
                state.unsent = [*state.unsent, *(Unsent(channel=name, message=message) for name in names)]
                del state.unsent[:-_MOST_UNSENT]

    def send(self, now: float, warn: Callable[[str], object]) -> int:
        """Try what is due, and return how many went. A channel that fails is left alone until the next call."""
        sent, deadline = 0, time.monotonic() + _SECONDS_FOR_SENDING
        with self._changing() as state:
            working = channels(state.settings)
            for item in list(state.unsent):
                if item.channel not in working or item.due_at > now or time.monotonic() > deadline:
                    continue
                try:
                    working[item.channel](item.message)
                    state.unsent.remove(item)
                    sent += 1
                except NotSent as failure:
                    del working[item.channel]
                    item.due_at = now + min(_FIRST_WAIT_SECONDS * 2**item.tries, _LONGEST_WAIT_SECONDS)
                    item.tries, item.error = item.tries + 1, str(failure)
                    warn(f"An alert was not sent by {item.channel}, and will be tried again. {failure}")
                write_record(self._record, state)
        return sent

    def _check_news(self, told: AlreadySent, run: FinishedRun) -> list[Topic]:
        observed = observe_raw(self._workspace)
        topics = told.new_findings(model_checks(self._workspace), run.checks)
        for check in SOURCE_CHECKS:
            if name_in_dagster(check.title) in run.checks:
                topics += told.new_messages(check.title, check.messages(self._workspace, observed))
        return topics

    @contextmanager
    def _changing(self) -> Iterator[_State]:
        """Under a lock of its own, so that an alert never waits for a run."""
        with FileLock(self._record.with_suffix(".lock")):
            state = read_record(self._record, _State)
            before = state.model_copy(deep=True)
            with suppress(Refusal, OSError):
                state.settings = self._workspace.settings.alerts
            yield state
            if state != before:
                write_record(self._record, state)
