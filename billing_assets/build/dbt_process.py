"""dbt's command line, as a process that ends with its parent. Left alone after a crash, it would write unlocked."""

import os
import threading
import time


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    from dbt.cli.main import cli

    cli(prog_name="billing dbt")
