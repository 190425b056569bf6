"""A pytest plugin with one real `lakehouse dev` for the whole run. No tool under test reports home."""

import os
import random
import socket
import subprocess
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from lakehouse import Client

os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    DAGSTER_DISABLE_TELEMETRY="1",
    DBT_SEND_ANONYMOUS_USAGE_STATS="false",
    DO_NOT_TRACK="1",
    RUNTIME__DLTHUB_TELEMETRY="false",
)
# A contributor's own settings could point the tests at a real lake.
for variable in [name for name in os.environ if name.startswith(("LAKEHOUSE_", "LAKE_"))]:
    if variable != "LAKEHOUSE_POSTGRES_BIN":
        del os.environ[variable]

CLI = Path(__file__).parents[2] / "bin/lakehouse"


@dataclass(frozen=True)
class Lake:
    url: str
    admin_token: str
    port: int
    """HTTP's. gRPC and the Postgres wire have the next two."""
    storage: Path

    def client(self, token: str | None = None, project: str = "lake") -> Client:
        """As the administrator, unless given a token."""
        return Client(self.url, token or self.admin_token, project=project)

    def create_user(self, email: str) -> str:
        """Gives the token of a new user, who has no grants."""
        self.client().request("POST", "/v1/principals", body={"name": email})
        return self.client().request("POST", "/v1/tokens", body={"principal": email})["secret"]

    def create_project(self, preset: str = "medallion") -> Client:
        """Gives the administrator's client of a new project, with the preset's layers."""
        name = f"p{uuid.uuid4().hex[:12]}"
        self.client().request("POST", "/v1/projects", body={"name": name})
        client = self.client(project=name)
        layout = client.request("GET", "layout")["presets"][preset]
        client.request("PUT", "layout", body={"layout": layout})
        for layer in layout["layers"]:
            client.execute(f"CREATE SCHEMA {layer['name']}")
        return client


@pytest.fixture(scope="session", autouse=True)
def _tool_homes(tmp_path_factory: pytest.TempPathFactory) -> None:
    """Dagster's variable only stops the upload. Its CLI would still leave records in the home, to be sent later."""
    home = tmp_path_factory.mktemp("tools")
    (home / "dagster.yaml").write_text("telemetry: {enabled: false}\n")
    os.environ.update(DAGSTER_HOME=str(home), DLT_DATA_DIR=str(home))


@pytest.fixture(scope="session")
def lake(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Lake]:
    folder, port = tmp_path_factory.mktemp("dev"), free_ports(3)
    log = folder / "dev.log"
    command = [CLI, "dev", "--dir", folder / "lake", "--port", str(port)]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as dev:
        try:
            deadline = time.monotonic() + 120
            while "is running at" not in log.read_text():
                assert dev.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            token = (folder / "lake/admin.token").read_text().strip()
            yield Lake(f"http://127.0.0.1:{port}", token, port, folder / "lake/storage")
        finally:
            dev.terminate()


def free_ports(count: int) -> int:
    """The first of some consecutive ports, below those that the system hands out by itself."""
    while True:
        first = random.randrange(10_000, 32_000 - count)
        try:
            for port in range(first, first + count):
                socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return first
