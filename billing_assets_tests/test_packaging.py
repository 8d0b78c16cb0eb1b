import os
import subprocess
import sys
import zipfile

import pytest


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_in_an_empty_folder(tmp_path, pytestconfig):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=pytestconfig.rootpath, check=True, capture_output=True)
    installed, empty = tmp_path / "site-packages", tmp_path / "empty"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "/target/" in name]
        wheel.extractall(installed)
    empty.mkdir()
    script = (
        "from billing_assets.build.project import project_dir; print(project_dir()); import billing_assets.__main__"
    )
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    files_before = set(installed.rglob("*"))

    done = subprocess.run(
        [sys.executable, "-c", script, "demo"], cwd=empty, env=environment, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith(str(installed))
    assert "ok      Reconciliation" in done.stdout
    assert set(installed.rglob("*")) == files_before, "an installed package may be read-only"
