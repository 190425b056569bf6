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
from lakehouse import Client, LakehouseError, Session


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


@dataclass
class Handle:
    """A session of the lake. dbt opens one for each node, so a temporary table lasts no longer than its node."""

    client: Client
    session: Session
    materializing: bool = False

    def cursor(self) -> Cursor:
        return Cursor(self.session)

    def rollback(self) -> None:
        self.session.execute("ROLLBACK")

    def close(self) -> None:
        self.session.close()


class LakehouseConnectionManager(SQLConnectionManager):
    TYPE = "lakehouse"

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        profile = connection.credentials
        try:
            client = Client(profile.url, profile.token, project=profile.database)
            connection.handle = Handle(client, client.session())
        except (ValueError, LakehouseError) as error:
            connection.handle = None
            connection.state = ConnectionState.FAIL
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
        """Only a materialization gets a transaction. dbt commits no other, so an operation's writes would be lost."""
        if self.get_thread_connection().handle.materializing:
            super().begin()  # type: ignore[no-untyped-call]

    def commit(self) -> None:
        if self.get_thread_connection().transaction_open:
            super().commit()  # type: ignore[no-untyped-call]

    def cancel(self, connection: Connection) -> None:
        connection.handle.close()
