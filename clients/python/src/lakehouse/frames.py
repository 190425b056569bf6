"""Turns a data frame into Arrow, and into the Parquet that the gate reads."""

import sys
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq


def read_frame(frame: Any) -> pa.RecordBatchReader:
    """Takes a pandas or Polars frame, or anything else that gives a stream of Arrow batches."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(frame, pandas.DataFrame):
        # A named index is data, as after `groupby`. One without a name only numbers the rows.
        named = [name for name in frame.index.names if name is not None]
        frame = pa.Table.from_pandas(frame.reset_index(named) if named else frame, preserve_index=False)
    elif polars and isinstance(frame, polars.DataFrame):
        # Its own stream has view types, which Parquet's writer doesn't take everywhere.
        frame = frame.to_arrow()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise TypeError(f"Expected a pandas, Polars or Arrow table, not {type(frame).__name__}.")
    return pa.RecordBatchReader.from_stream(frame)


def write_parquet(batches: pa.RecordBatchReader, file: IO[bytes]) -> None:
    if not batches.schema.names:
        raise ValueError("The frame has no columns.")
    for field in batches.schema:
        if any(pa.types.is_duration(part) or pa.types.is_interval(part) for part in _parts(field.type)):
            raise TypeError(f'Column "{field.name}" holds durations, which a table can\'t. Use a number of seconds.')
    # A column of nothing but None is text, as an empty one is in any other file.
    schema = pa.schema(
        field.with_type(pa.string()) if pa.types.is_null(field.type) else field for field in batches.schema
    )
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch.cast(schema))


def _parts(kind: pa.DataType) -> Iterator[pa.DataType]:
    yield kind
    if pa.types.is_dictionary(kind):
        yield from _parts(kind.value_type)
    for index in range(kind.num_fields):
        yield from _parts(kind.field(index).type)
