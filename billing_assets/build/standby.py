"""Starts dbt ahead of need, so that it imports itself on one core while files are hashed or Dagster is imported."""

import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from billing_assets.build.project import DBT_COMMAND, dbt_environment

_waiting: list[subprocess.Popen[bytes]] = []


@contextmanager
def dbt_standing_by() -> Iterator[None]:
    _waiting.append(_start())
    try:
        yield
    finally:
        while _waiting:
            with _waiting.pop() as unused:
                unused.kill()


def run_dbt(arguments: Sequence[str], environment: Mapping[str, str], folder: Path) -> subprocess.Popen[bytes]:
    """The caller reads its output and waits for it."""
    process = _waiting.pop() if _waiting else _start()
    assert process.stdin is not None
    with process.stdin:
        command = {"arguments": arguments, "environment": environment, "folder": str(folder)}
        process.stdin.write(json.dumps(command).encode())
    return process


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        DBT_COMMAND,
        env=dbt_environment(Path()),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
