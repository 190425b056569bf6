"""Sessions and transactions."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, Self, get_args

from lakehouse.connection import Connection, Json
from lakehouse.error import LakehouseError
from lakehouse.sql import Parameters
from lakehouse.statements import Statements

Isolation = Literal["read committed", "repeatable read", "serializable"]


class Session(Statements):
    """Keeps settings, temporary tables and a transaction until it is closed. It runs one statement at a time."""

    def __init__(self, connection: Connection, project: str, label: str | None = None) -> None:
        self.project = project
        self.label = label
        """For each of its statements that has none of its own. It may be changed between statements."""
        self.id: str = connection.send("POST", "/v1/sessions", body={"project": project}).json()["session"]["id"]
        self._connection = connection
        self._in_transaction = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Rolls back what is open, and drops the temporary tables. It never fails: an idle session ends by itself."""
        with suppress(LakehouseError):
            self._connection.send("DELETE", f"/v1/sessions/{self.id}")

    @contextmanager
    def transaction(
        self, *, isolation: Isolation | None = None, read_only: bool = False, idempotency_key: str | None = None
    ) -> Iterator[Self]:
        """Commits when the block ends, and rolls back if it raises.

        Of the transactions that have one `idempotency_key`, only the first to commit is applied.
        """
        if isolation is not None and isolation not in get_args(Isolation):
            raise ValueError(f'There is no isolation "{isolation}". Choose from {", ".join(get_args(Isolation))}.')
        if self._in_transaction:
            raise RuntimeError("The session is in a transaction already. Use its savepoint().")
        level = f" ISOLATION LEVEL {isolation}" if isolation else ""
        self._in_transaction = True
        try:
            with self._undoing("ROLLBACK"):
                self.execute(f"BEGIN{level}{' READ ONLY' if read_only else ''}")
                yield self
                self.execute("COMMIT", idempotency_key=idempotency_key)
        finally:
            self._in_transaction = False

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """If the block raises, its changes are taken back, and the transaction can go on."""
        self.execute("SAVEPOINT nested")
        with self._undoing("ROLLBACK TO nested", "RELEASE nested"):
            yield
            self.execute("RELEASE nested")

    @contextmanager
    def _undoing(self, *rollback: str) -> Iterator[None]:
        """If the rollback fails too, the session is closed, so that no later COMMIT can apply half of the block."""
        try:
            yield
        except BaseException:
            try:
                for sql in rollback:
                    self.execute(sql)
            except LakehouseError:
                self.close()
            raise

    def _statement(self, sql: str, parameters: Parameters | None, schema: str | None, label: str | None) -> Json:
        return {**super()._statement(sql, parameters, schema, label or self.label), "sessionId": self.id}
