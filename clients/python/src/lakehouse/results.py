"""What the client's calls give."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """As DuckDB spells it, such as `DECIMAL(18,3)`."""


@dataclass(frozen=True)
class QueryResult:
    """All the rows of a read."""

    _table: pa.Table
    statement_id: str
    snapshot_id: int
    warnings: list[str]

    def to_arrow(self) -> pa.Table:
        return self._table

    def to_pandas(self) -> pd.DataFrame:
        """With Arrow's types, because NumPy's would round integers beside a NULL, and confuse NULL with NaN."""
        import pandas as pd

        return self._table.to_pandas(types_mapper=pd.ArrowDtype)

    def to_polars(self) -> pl.DataFrame:
        import polars as pl

        frame = pl.DataFrame(self._table)
        # Polars turns a value that its types lack, such as the time 24:00, into NULL.
        for column in frame:
            if column.null_count() != self._table[column.name].null_count:
                raise ValueError(f'Column "{column.name}" holds a value that Polars can\'t. Cast it to VARCHAR.')
        return frame


@dataclass(frozen=True)
class StatementResult:
    statement_id: str
    snapshot_id: int
    rows_affected: int
    columns: list[Column]
    rows: list[list[Any]]
    """As the API's JSON has them: integers of 64 bits or more, decimals and times are strings."""
    truncated: bool
    """The result has more rows than these."""
    warnings: list[str]


@dataclass(frozen=True)
class WriteResult:
    statement_id: str
    """In a raw table, also the rows' `_load_id`."""
    snapshot_id: int
    row_count: int
    columns: list[Column]
    notes: list[str]
    """What the gate changed on the way in, such as columns' names."""
