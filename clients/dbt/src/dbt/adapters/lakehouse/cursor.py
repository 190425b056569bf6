"""As much of a DB-API cursor as dbt uses."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from dbt.adapters.events.logging import AdapterLogger
from dbt_common.events.contextvars import get_node_info
from dbt_common.exceptions import DbtDatabaseError

from dbt.adapters.lakehouse.script import split_script
from lakehouse import Session, StatementResult

_MOST_ROWS = 1_000_000

_logger = AdapterLogger("Lakehouse")

# The types that the API's JSON carries as text, by how their names begin.
_READERS: dict[tuple[str, ...], Callable[[str], object]] = {
    ("BIGINT", "UBIGINT", "HUGEINT", "UHUGEINT"): int,
    ("DECIMAL",): Decimal,
    ("FLOAT", "DOUBLE"): float,
    ("TIMESTAMP",): datetime.fromisoformat,
    ("DATE",): date.fromisoformat,
}


class Cursor:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.result = StatementResult("", 0, 0, columns=[], rows=[], truncated=False, warnings=[])

    def execute(self, sql: str, bindings: Sequence[object] | None = None) -> None:
        """Runs each statement of a script, labelled with the name of dbt's node, and keeps the last one's result."""
        label = get_node_info().get("node_name")
        for statement in split_script(sql):
            self.result = self._session.execute(statement, bindings, max_rows=_MOST_ROWS, label=label)
            for warning in self.result.warnings:
                _logger.warning("{}", warning)

    @property
    def description(self) -> list[tuple[str, str]] | None:
        return [(column.name, column.type) for column in self.result.columns] or None

    def fetchone(self) -> tuple[object, ...] | None:
        return next(iter(self.fetchmany(1)), None)

    def fetchall(self) -> list[tuple[object, ...]]:
        return self.fetchmany(_MOST_ROWS + 1)

    def fetchmany(self, size: int) -> list[tuple[object, ...]]:
        rows, columns = self.result.rows, self.result.columns
        if self.result.truncated and size > len(rows):
            raise DbtDatabaseError(f"The result is too large to fetch: it was cut off after {len(rows)} rows.")
        return [
            tuple(_read(value, column.type) for value, column in zip(row, columns, strict=True)) for row in rows[:size]
        ]


def _read(value: Any, type_name: str) -> object:
    """A value that Python has no form for, such as the date `infinity`, stays text."""
    read = next((read for names, read in _READERS.items() if type_name.startswith(names)), None)
    try:
        return read(value) if read and isinstance(value, str) else value
    except ValueError:
        return value
