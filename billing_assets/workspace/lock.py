"""Loads and runs take turns. The system frees the lock when its holder dies."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from billing_assets.workspace.folder import Workspace


@contextmanager
def take_turn(workspace: Workspace, on_wait: Callable[[str], object] = lambda _: None) -> Iterator[None]:
    """Hold the workspace's write lock, waiting for it if need be. A thread that holds it may take it again."""
    workspace.state_dir.mkdir(mode=stat.S_IRWXU, exist_ok=True)
    lock = FileLock(workspace.state_dir / "write.lock", is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait("Waiting for another load or run to finish")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
