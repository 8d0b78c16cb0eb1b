"""The dbt project: where it is, its parsed form, and the copy that a workspace runs."""

import hashlib
import importlib.metadata
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from billing_assets.errors import Refusal
from billing_assets.workspace.folder import Workspace

DBT_COMMAND = (sys.executable, "-P", "-m", "billing_assets.build.dbt_process")
_PARTS = ("dbt_project.yml", "macros", "models", "seeds", "tests")
_CACHE_SECONDS = 30 * 24 * 60 * 60

Profile = Mapping[str, Any]


def project_dir() -> Path:
    """The shipped project, or the user's own copy in $BILLING_DBT_PROJECT."""
    if own := os.environ.get("BILLING_DBT_PROJECT"):
        return Path(own).resolve()
    spec = importlib.util.find_spec("dbt_billing")
    assert spec is not None
    return Path(next(iter(spec.submodule_search_locations or ())))


def project_digest() -> str:
    """Changes with anything that can change a table. Descriptions count too, which is only cautious."""
    root = project_dir()
    files = [path for part in _PARTS for path in [root / part, *(root / part).rglob("*")] if path.is_file()]
    summed = hashlib.sha256()
    for path in sorted(files):
        summed.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return summed.hexdigest()[:16]


def dbt_environment(folder: Path) -> dict[str, str]:
    """The user's own dbt settings are for other projects."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    return inherited | {
        "DBT_PROJECT_DIR": str(folder),
        "DBT_PROFILES_DIR": str(folder),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DBT_USE_COLORS": "false",
        "DBT_LOG_LEVEL_FILE": "none",  # its output is kept with the run, and target/run has the SQL
        "PYTHONUNBUFFERED": "1",
    }


def parsed(profile: Profile) -> Path:
    """A folder with dbt's manifest and partial parse. Workspaces share it, since parsing takes seconds."""
    identity = json.dumps([project_digest(), importlib.metadata.version("dbt-core"), profile], sort_keys=True)
    cache = user_cache_path("billing-assets", ensure_exists=True)
    entry = cache / hashlib.sha256(identity.encode()).hexdigest()[:16]
    if not entry.exists():
        with FileLock(entry.with_suffix(".lock")):
            if not entry.exists():
                _parse_into(entry, profile)
                _drop_unused(cache)
    entry.touch()
    return entry


def prepare(workspace: Workspace, profile: Profile) -> Path:
    """Copy the project into the workspace: dbt writes beside it, and an installed package is read-only."""
    entry = parsed(profile)
    folder = workspace.state_dir / "dbt"
    stamp = folder / entry.name
    if not stamp.exists():
        shutil.rmtree(folder, ignore_errors=True)
        copy_project(folder, profile)
        shutil.copytree(entry, folder / "target")
        stamp.touch()
    return folder


def copy_project(folder: Path, profile: Profile) -> None:
    source = project_dir()
    for part in _PARTS:
        for path in [source / part, *(source / part).rglob("*")]:
            if path.is_file():
                copy = folder / path.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    profiles = {"billing": {"target": "billing", "outputs": {"billing": profile}}}
    (folder / "profiles.yml").write_text(json.dumps(profiles, indent=2), encoding="utf-8")


def _parse_into(entry: Path, profile: Profile) -> None:
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        folder = Path(scratch)
        copy_project(folder, profile)
        done = subprocess.run(
            [*DBT_COMMAND, "parse"], cwd=folder, env=dbt_environment(folder), capture_output=True, text=True
        )
        if done.returncode:
            raise Refusal(f"dbt cannot parse the project in {project_dir()}.\n{done.stdout}{done.stderr}")
        (folder / "target").rename(entry)


def _drop_unused(cache: Path) -> None:
    for entry in cache.iterdir():
        if entry.is_dir() and entry.stat().st_mtime < time.time() - _CACHE_SECONDS:
            shutil.rmtree(entry, ignore_errors=True)
