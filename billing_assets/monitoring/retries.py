"""When a sensor may start on a piece of work, and how often it may try the same one."""

from dataclasses import dataclass

from pydantic import BaseModel

from billing_assets.workspace.folder import Workspace

RETRY_SECONDS = (120, 600, 3600)


@dataclass(frozen=True)
class Work:
    description: str
    signature: str  # the same until something changes that could turn a failure into a success
    may_pass_later: bool = True


class Attempts(BaseModel):
    """A sensor's cursor."""

    signature: str = ""
    count: int = 0
    last_at: float = 0

    def after_trying(self, work: Work, now: float) -> "Attempts | None":
        """None if it is too soon to try this work again, or it was tried often enough."""
        count = self.count if work.signature == self.signature else 0
        waits = (0, *RETRY_SECONDS) if work.may_pass_later else (0,)
        if count >= len(waits) or (count and now - self.last_at < waits[count]):
            return None
        return Attempts(signature=work.signature, count=count + 1, last_at=now)


def last_edit(workspace: Workspace) -> float:
    files = [
        workspace.settings_file,
        workspace.config_dir,
        *workspace.config_dir.glob("*"),
        *workspace.root.glob("dbt/**/*"),
    ]
    return max(file.stat().st_ctime for file in files if file.exists())
