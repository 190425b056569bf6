"""Writes assets' frames through the gate, and reads them back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from dagster import (
    ConfigurableIOManager,
    DagsterInvariantViolationError,
    InputContext,
    OutputContext,
    TableColumn,
    TableSchema,
)
from pydantic import PrivateAttr

from lakehouse import Client, WriteMode, WriteResult, quote_name
from lakehouse.dagster.keys import Table, table_of
from lakehouse.dagster.partitions import Partitions
from lakehouse.dagster.resources import LakehouseResource
from lakehouse.frames import read_frame
from lakehouse.layout import Layout


class LakehouseIOManager(ConfigurableIOManager):
    """Keeps each asset in the table that its key names.

    An asset's metadata may have `mode` (`replace`, `append` or `merge`), `keys` for a merge, and `partition_column`.
    An input is a pandas or Polars frame if it is annotated as one, and otherwise an Arrow table.

    The inputs that it loads are declared as the table's sources, so their policies follow. The metadata `copies` maps
    columns to the `schema.table.column` that they hold unchanged.
    """

    lakehouse: LakehouseResource
    _inputs: dict[tuple[str, str], set[str]] = PrivateAttr(default_factory=dict)

    def _inputs_of(self, context: InputContext | OutputContext) -> set[str]:
        """The tables that the context's step has loaded. A value that is loaded outside a run has no step."""
        with suppress(DagsterInvariantViolationError):
            step = context.step_context
            return self._inputs.setdefault((step.run_id, step.step.key), set())
        return set()

    def handle_output(self, context: OutputContext, obj: object) -> None:
        client, table = self.lakehouse.get_client(), table_of(context.asset_key)
        mode, keys = _mode_and_keys(context.definition_metadata, table, Layout.of(client))
        sources = sorted(self._inputs_of(context) - {str(table)})
        copies = context.definition_metadata.get("copies")
        send = partial(client.write, table=str(table), sources=sources, copies=copies)
        if partitions := Partitions.of(context, context.definition_metadata):
            writes, snapshot = _write_partitions(client, send, obj, table, mode, keys, partitions)
        else:
            writes = [send(obj, mode=mode, keys=keys)]
            snapshot = writes[0].snapshot_id
        for note in dict.fromkeys(note for write in writes for note in write.notes):
            context.log.debug(note)
        columns = [TableColumn(column.name, column.type) for column in writes[-1].columns]
        context.add_output_metadata(
            {
                "dagster/table_name": f"{client.project}.{table}",
                "dagster/column_schema": TableSchema(columns),
                "rows": sum(write.row_count for write in writes),
                "snapshot": snapshot,
                "domain": context.asset_spec.group_name,
            }
        )

    def load_input(self, context: InputContext) -> object:
        client, table = self.lakehouse.get_client(), table_of(context.asset_key)
        upstream = context.upstream_output.definition_metadata if context.upstream_output else {}
        partitions = Partitions.of(context, upstream)
        if not partitions:
            self._inputs_of(context).add(str(table))
            result = client.query(f"FROM {table.sql}")
        elif partitions.values or _exists(client, table):
            self._inputs_of(context).add(str(table))
            result = client.query(f"FROM {table.sql} WHERE {partitions.condition}", [partitions.values])
        else:
            # The first partition of an asset that reads its own earlier ones.
            result = client.query(f"SELECT NULL AS {quote_name(partitions.column)} LIMIT 0")
        match getattr(context.dagster_type.typing_type, "__module__", "").partition(".")[0]:
            case "pandas":
                return result.to_pandas()
            case "polars":
                return result.to_polars()
        return result.to_arrow()


def _mode_and_keys(metadata: Mapping[str, Any], table: Table, layout: Layout) -> tuple[WriteMode, list[str]]:
    is_raw = layout.is_raw(table.schema)
    mode: WriteMode = metadata.get("mode", "append" if is_raw else "replace")
    keys = metadata.get("keys", [])
    if mode not in ("replace", "append", "merge"):
        raise ValueError(f'The mode of {table} is "{mode}". Choose replace, append or merge.')
    if is_raw and mode != "append":
        raise ValueError(f'The mode of {table} is "{mode}", but the layer "{table.schema}" takes only appends.')
    if (mode == "merge") != bool(keys):
        raise ValueError(f'Give {table} the mode "merge" and "keys" together.')
    return mode, [keys] if isinstance(keys, str) else list(keys)


def _write_partitions(
    client: Client,
    send: Callable[..., WriteResult],
    frame: object,
    table: Table,
    mode: WriteMode,
    keys: list[str],
    partitions: Partitions,
) -> tuple[list[WriteResult], int]:
    """One commit for each partition. Gives the writes, and the snapshot that has them all."""
    is_new = not _exists(client, table)
    writes, snapshot = [], 0
    for value, rows in partitions.split(read_frame(frame).read_all()):
        if mode == "merge":
            write = send(rows, mode=mode, keys=list(dict.fromkeys([*keys, partitions.column])))
        elif mode == "replace" and len(rows) > 0:
            write = send(rows, mode="replace-partition", keys=partitions.column)
        else:
            write = send(rows)
        writes.append(write)
        snapshot = write.snapshot_id
        # A file without rows can't say which partition it replaces.
        if mode == "replace" and len(rows) == 0:
            snapshot = client.execute(f"DELETE FROM {table.sql} WHERE {partitions.condition}", [[value]]).snapshot_id
    if is_new:
        client.execute(f"ALTER TABLE {table.sql} SET PARTITIONED BY ({quote_name(partitions.column)})")
    return writes, snapshot


def _exists(client: Client, table: Table) -> bool:
    return bool(client.execute("FROM information_schema.tables WHERE table_schema = ? AND table_name = ?", table).rows)
