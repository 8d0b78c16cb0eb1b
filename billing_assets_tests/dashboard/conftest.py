import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from billing_assets.build.project import project_dir
from billing_assets_tests.browser import free_port
from billing_assets_tests.report.bill import build_site
from billing_assets_tests.support import Site

ENVIRONMENT = project_dir().parent / ".venv-superset"
_LONGEST_START_SECONDS = 900


@dataclass(frozen=True)
class Server:
    site: Site
    url: str
    log: Path

    @property
    def home(self):
        return self.site.home / "state" / "superset"

    @property
    def password(self):
        return (self.home / "password").read_text().strip()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Superset over the report's paper bill, in a workspace that has moved since it was built."""
    site = build_site(tmp_path_factory.mktemp("built")).copy_to(tmp_path_factory.mktemp("moved here"))
    port, log = free_port(), site.folder / "superset.log"
    with log.open("w") as output:
        command = site.command("superset", "--serve", ENVIRONMENT, "--port", port)
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + _LONGEST_START_SECONDS
        while "Superset is ready" not in log.read_text():
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.5)
        yield Server(site, f"http://127.0.0.1:{port}", log)
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def admin(server):
    """The name and password of an admin, such as a user's own Superset has."""
    user = {"username": "admin", "password": "test-only", "firstname": "A", "lastname": "A", "email": "admin@localhost"}
    variables = {
        "SUPERSET_HOME": str(server.home),
        "SUPERSET_SECRET_KEY": (server.home / "secret_key").read_text().strip(),
    }
    subprocess.run(
        [
            ENVIRONMENT / "bin" / "superset",
            "fab",
            "create-admin",
            *(f"--{name}={value}" for name, value in user.items()),
        ],
        env={"PATH": os.defpath, **variables},
        cwd=server.home,
        check=True,
    )
    return user["username"], user["password"]
