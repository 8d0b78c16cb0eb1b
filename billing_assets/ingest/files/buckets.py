"""Loads from Cloud Storage as from a folder, through a copy in state/buckets."""

from collections.abc import Callable, Iterable
from pathlib import Path

from billing_assets.errors import Refusal
from billing_assets.ingest.files.load import LoadReport, Ruling, load
from billing_assets.workspace.folder import Workspace
from billing_assets.workspace.lock import take_turn

SCHEME = "gs://"


def load_places(
    workspace: Workspace, places: Iterable[Path | str], progress: Callable[[str], object], ruling: Ruling | None = None
) -> LoadReport:
    """Each place is a local path, or the gs:// address of an object or a folder."""
    copies = workspace.state_dir / "buckets"
    paths: list[Path] = []
    names: dict[Path, str] = {}
    with take_turn(workspace, progress):
        for place in map(str, places):
            if place.lower().startswith(SCHEME):
                from billing_assets.ingest.files.gcs import mirror  # Google's libraries are slow to import

                path, files = mirror(place[len(SCHEME) :], copies, progress)
                names |= {file: SCHEME + file.relative_to(copies).as_posix() for file in files}
                paths.append(path)
            else:
                paths.append(Path(place))
        try:
            return load(workspace, paths, progress, ruling=ruling, names=names)
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(f"{copies}/", SCHEME)) from None
