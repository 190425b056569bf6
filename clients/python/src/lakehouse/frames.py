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
        # An index is data, as after `groupby`, unless it only numbers the rows.
        only_numbers = frame.index.names == [None] and (frame.index.dtype.kind in "iu" or frame.index.empty)
        frame = pa.Table.from_pandas(frame if only_numbers else frame.reset_index(), preserve_index=False)
    elif polars and isinstance(frame, polars.DataFrame):
        # Its own stream has view types, which Parquet's writer doesn't take everywhere.
        frame = frame.cast({polars.Int128: polars.Decimal(38, 0)}).to_arrow()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise TypeError(f"Expected a pandas, Polars or Arrow table, not {type(frame).__name__}.")
    return pa.RecordBatchReader.from_stream(frame)


def write_parquet(batches: pa.RecordBatchReader, file: IO[bytes]) -> None:
    if not batches.schema.names:
        raise ValueError("The frame has no columns.")
    for field in batches.schema:
        # Parquet would keep these as bare numbers, without their unit.
        for part in _parts(field.type):
            if pa.types.is_duration(part) or pa.types.is_interval(part):
                raise TypeError(f'Column "{field.name}" holds durations, which a table can\'t. Use seconds.')
            if getattr(part, "extension_name", None) == "pandas.period":
                raise TypeError(f'Column "{field.name}" holds periods, which a table can\'t. Use their first days.')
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
