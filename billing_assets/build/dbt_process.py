"""dbt, as a process that ends with its parent. Left alone after a crash, it would write without the lock.

With no arguments it imports dbt, then takes a build's command from standard input: see standby.py.
"""

import json
import os
import sys
import threading
import time


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def _await_command() -> list[str]:
    import dbt.adapters.duckdb.connections
    import dbt.task.build  # noqa: F401

    command = json.load(sys.stdin)
    os.chdir(command["folder"])
    os.environ.update(command["environment"])
    return list(command["arguments"])


def _build(arguments: list[str]) -> None:
    """Writes only the results. dbt would also write its manifest, twice, which takes half a second."""
    from dbt.artifacts.schemas.run import RunExecutionResult
    from dbt.cli.main import dbtRunner

    outcome = dbtRunner().invoke([*arguments, "--no-write-json"])
    if isinstance(outcome.result, RunExecutionResult):
        outcome.result.write("target/run_results.json")
    sys.exit(2 if outcome.exception else int(not outcome.success))  # as dbt does, which has logged the cause


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    from dbt.cli.main import cli

    if sys.argv[1:]:
        cli(sys.argv[1:])
    else:
        arguments = _await_command()
        _build(arguments)
