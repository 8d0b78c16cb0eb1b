"""Who is at work in a workspace."""

import psutil
from filelock import FileLock, Timeout

from billing_assets.workspace.folder import Workspace

_CLOCK_SLACK_SECONDS = 60


def is_locked_by_another(workspace: Workspace) -> bool:
    """Whether a load or run, other than this thread's, holds the write lock. It never waits."""
    path = workspace.state_dir / "write.lock"
    if not path.exists():
        return False
    try:
        with FileLock(path, is_singleton=True).acquire(blocking=False):
            return False
    except Timeout:
        return True


def is_alive(pid: int, *, seen_at: float) -> bool:
    """Whether the process that had this id at that time still runs. Ids are reused, above all after a restart."""
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and process.create_time() < seen_at + _CLOCK_SLACK_SECONDS
    except psutil.NoSuchProcess:
        return False
