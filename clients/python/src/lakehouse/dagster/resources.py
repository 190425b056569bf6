"""The lake, and its report files, as resources."""

from datetime import date
from typing import IO

from dagster import ConfigurableResource
from pydantic import Field

from lakehouse import Client


class LakehouseResource(ConfigurableResource["LakehouseResource"]):
    """One project of a lake. Sensors and checks look for it under the key `lakehouse`."""

    url: str | None = Field(default=None, description="By default, LAKEHOUSE_URL.")
    token: str | None = Field(default=None, description="By default, LAKEHOUSE_TOKEN. Give it as an EnvVar.")
    project: str = "lake"

    def get_client(self) -> Client:
        return Client(self.url, self.token, project=self.project)


class ReportFiles(ConfigurableResource["ReportFiles"]):
    """The files under `reports/<report>/<yyyy-mm-dd>/`. `day` is a date, or a daily partition's key."""

    lakehouse: LakehouseResource

    def put(self, report: str, day: date | str, name: str, content: bytes | IO[bytes]) -> str:
        """Gives the file's path. A file can't be replaced, but a retry may write the same content again."""
        path = _path(report, day, name)
        self.lakehouse.get_client().put_file(path, content)
        return path

    def get(self, report: str, day: date | str, name: str) -> bytes:
        return self.lakehouse.get_client().get_file(_path(report, day, name))


def _path(report: str, day: date | str, name: str) -> str:
    return f"reports/{report}/{day if isinstance(day, str) else day.strftime('%Y-%m-%d')}/{name}"
