from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
import yaml
from dbt.cli.main import dbtRunner

from dev_lake import Lake
from lakehouse import Client


@dataclass(frozen=True)
class Project:
    """A dbt project that builds into `marts`, in a project of the lake that has dbt's layers."""

    folder: Path
    client: Client

    def write(self, path: str, content: object) -> None:
        """Text as it is, and anything else as YAML."""
        file = self.folder / path
        file.parent.mkdir(exist_ok=True)
        file.write_text(content if isinstance(content, str) else yaml.safe_dump(content))

    def models(self, **models: str) -> None:
        for name, sql in models.items():
            self.write(f"models/{name}.sql", sql)

    def invoke(self, *args: str) -> Any:
        return dbtRunner().invoke([*args, "--project-dir", str(self.folder), "--profiles-dir", str(self.folder)])

    def run(self, *args: str, failing: frozenset[str] | set[str] = frozenset()) -> dict[str, Any]:
        """Gives each node's result by its name. Only those in `failing` may fail, and they must."""
        outcome = self.invoke(*args)
        assert outcome.exception is None
        results = {result.node.name: result for result in outcome.result.results}
        failed = {name: result.message for name, result in results.items() if result.status not in ("success", "pass")}
        assert failed.keys() == failing, failed
        return results

    def rows(self, table: str) -> list[list[Any]]:
        return self.client.execute(f"FROM marts.{table} ORDER BY ALL").rows

    def tables(self) -> dict[str, str]:
        sql = "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'marts'"
        return dict(self.client.execute(sql).rows)


@pytest.fixture
def project(lake: Lake, tmp_path: Path) -> Project:
    project = Project(tmp_path, lake.create_project("dbt"))
    target = {"type": "lakehouse", "url": lake.url, "token": lake.admin_token, "project": project.client.project}
    project.write("profiles.yml", {"p": {"target": "t", "outputs": {"t": {**target, "schema": "marts", "threads": 2}}}})
    project.write("dbt_project.yml", {"name": "p", "profile": "p", "flags": {"send_anonymous_usage_stats": False}})
    return project
