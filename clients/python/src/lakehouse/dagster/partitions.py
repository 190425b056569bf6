"""A Dagster partition as one value of one column."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc
from dagster import InputContext, MultiPartitionsDefinition, OutputContext, TimeWindowPartitionsDefinition

from lakehouse import quote_name


@dataclass(frozen=True)
class Partitions:
    """Those that one step writes or reads. Their column is a `DATE` for keys such as `2026-09-07`, and else text."""

    column: str
    values: list[date] | list[str]
    are_dates: bool

    @classmethod
    def of(cls, context: InputContext | OutputContext, metadata: Mapping[str, Any]) -> Self | None:
        """`metadata` is that of the partitioned asset."""
        if not context.has_asset_partitions:
            return None
        definition, keys = context.asset_partitions_def, context.asset_partition_keys
        if isinstance(definition, MultiPartitionsDefinition):
            raise ValueError(
                f"{context.asset_key.to_user_string()} has two partition dimensions, and a table takes one."
            )
        if isinstance(definition, TimeWindowPartitionsDefinition) and definition.fmt == "%Y-%m-%d":
            dates = [date.fromisoformat(key) for key in keys]
            return cls(metadata.get("partition_column", "partition_date"), dates, are_dates=True)
        return cls(metadata.get("partition_column", "partition_key"), list(keys), are_dates=False)

    @property
    def condition(self) -> str:
        """SQL that takes a list of values as its one parameter."""
        return f"{quote_name(self.column)} IN (SELECT unnest(?::{'DATE' if self.are_dates else 'VARCHAR'}[]))"

    def split(self, rows: pa.Table) -> Iterator[tuple[date | str, pa.Table]]:
        """Each partition's rows, even if there are none. A frame for one partition may leave the column out."""
        kind = pa.date32() if self.are_dates else pa.string()
        if self.column not in rows.column_names:
            if len(self.values) > 1:
                raise ValueError(f'The run has several partitions, so the frame needs the column "{self.column}".')
            rows = rows.append_column(self.column, pa.repeat(pa.scalar(self.values[0], kind), len(rows)))
        given = rows[self.column]
        column = given.cast(kind)
        if pa.types.is_timestamp(given.type) and self.are_dates and not _are_midnights(given):
            raise ValueError(f'The partition column "{self.column}" holds times of day. It takes dates.')
        if strays := [value for value in column.unique().to_pylist() if value not in self.values]:
            raise ValueError(f'The column "{self.column}" holds {strays[0]}, which is no partition of this run.')
        rows = rows.set_column(rows.column_names.index(self.column), self.column, column)
        for value in self.values:
            yield value, rows.filter(pc.equal(column, pa.scalar(value, kind)))


def _are_midnights(times: pa.ChunkedArray) -> bool:
    return bool(pc.floor_temporal(times, unit="day").equals(times))
