"""A profile, and the connections that dbt opens with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from dbt.adapters.contracts.connection import AdapterResponse, Connection, ConnectionState, Credentials
from dbt.adapters.exceptions import FailedToConnectError
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.exceptions import DbtDatabaseError

from dbt.adapters.lakehouse.cursor import Cursor
from lakehouse import Client, LakehouseError


@dataclass
class LakehouseCredentials(Credentials):
    """`url` and `token` default to `LAKEHOUSE_URL` and `LAKEHOUSE_TOKEN`. dbt's database is the project."""

    database: str = "lake"
    schema: str = "main"
    url: str | None = None
    token: str | None = None

    _ALIASES: ClassVar[dict[str, str]] = {"project": "database"}

    @property
    def type(self) -> str:
        return "lakehouse"

    @property
    def unique_field(self) -> str:
        return self.database

    def _connection_keys(self) -> tuple[str, ...]:
        """What dbt may print and log."""
        return ("url", "database", "schema")


@dataclass(frozen=True)
class Handle:
    client: Client

    def cursor(self) -> Cursor:
        return Cursor(self.client)


class LakehouseConnectionManager(SQLConnectionManager):
    TYPE = "lakehouse"

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        profile = connection.credentials
        try:
            connection.handle = Handle(Client(profile.url, profile.token, project=profile.database))
        except ValueError as error:
            raise FailedToConnectError(str(error)) from error
        connection.state = ConnectionState.OPEN
        return connection

    @contextmanager
    def exception_handler(self, sql: str) -> Iterator[None]:
        try:
            yield
        except LakehouseError as error:
            raise DbtDatabaseError(str(error)) from error

    @classmethod
    def get_response(cls, cursor: Cursor) -> AdapterResponse:
        rows = cursor.result.rows_affected
        return AdapterResponse(f"OK {rows}" if rows else "OK", rows_affected=rows, query_id=cursor.result.statement_id)

    @classmethod
    def data_type_code_to_name(cls, type_code: int | str) -> str:
        return str(type_code)

    def begin(self) -> None:
        """The adapter opens no transaction: each statement commits by itself."""

    def commit(self) -> None:
        """See `begin`."""

    def cancel(self, connection: Connection) -> None:
        """The lake cancels a statement when dbt exits, and so hangs up."""
