"""dlt's own records, which are kept in a schema outside the layers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa
from dlt.common.destination.client import StateInfo, StorageSchemaInfo
from dlt.common.json import json
from dlt.common.schema import Schema

from lakehouse import Client, quote_name
from lakehouse.dlt.schemas import ensure_schema

_TABLES = {
    "loads": "load_id VARCHAR, source VARCHAR, tables VARCHAR[], completed_ts TIMESTAMPTZ",
    "schemas": """version_hash VARCHAR, schema_name VARCHAR, version BIGINT, engine_version BIGINT,
        inserted_at TIMESTAMPTZ, schema VARCHAR""",
    "states": """version BIGINT, engine_version BIGINT, pipeline_name VARCHAR, state VARCHAR,
        created_at TIMESTAMPTZ, version_hash VARCHAR, _dlt_load_id VARCHAR""",
    "table_loads": """table_name VARCHAR, load_id VARCHAR, is_merge BOOLEAN, is_reset BOOLEAN,
        boundary_ts TIMESTAMPTZ, completed_ts TIMESTAMPTZ""",
}


class TableLoad(NamedTuple):
    """What one load does to a root table and its nested tables."""

    table: str
    disposition: str
    is_refresh: bool
    boundary: datetime
    """Where scd2's versions begin and end."""


class StateStore:
    def __init__(self, client: Client, schema: str) -> None:
        self._client = client
        self._schema = schema.lower()
        self.states_table = f"{self._schema}.states"
        self.table_loads = self._name("table_loads")

    def exists(self) -> bool:
        """Whether state can be restored. Release 0.1.0 kept it without `table_loads`."""
        return _TABLES.keys() - {"table_loads"} <= self._tables()

    def create(self) -> None:
        """Adds the tables that are missing."""
        missing = _TABLES.keys() - self._tables()
        if missing:
            ensure_schema(self._client, self._schema)
        for table in sorted(missing):
            columns = _TABLES[table]
            self._client.execute(f"CREATE TABLE IF NOT EXISTS {self._name(table)} ({columns})")

    def newest_state(self, pipeline: str) -> StateInfo | None:
        """A state counts once its load is complete, or a pipeline would resume past rows that never arrived."""
        row = self._first(
            f"""SELECT version, engine_version, pipeline_name, state, created_at, version_hash, _dlt_load_id
            FROM {self._name("states")} WHERE pipeline_name = ?
            AND _dlt_load_id IN (SELECT load_id FROM {self._name("loads")}) ORDER BY _dlt_load_id DESC""",
            pipeline,
        )
        return StateInfo(**row) if row else None

    def newest_schema(self, *, name: str | None = None, version_hash: str | None = None) -> StorageSchemaInfo | None:
        row = self._first(
            f"""FROM {self._name("schemas")}
            WHERE schema_name = coalesce(?, schema_name) AND version_hash = coalesce(?, version_hash)
            ORDER BY inserted_at DESC""",
            name,
            version_hash,
        )
        return StorageSchemaInfo(**row) if row else None

    def add_schema(self, schema: Schema) -> None:
        info = StorageSchemaInfo(
            version_hash=schema.stored_version_hash,
            schema_name=schema.name,
            version=schema.stored_version,
            engine_version=schema.ENGINE_VERSION,
            inserted_at=datetime.now(UTC),
            schema=json.dumps(schema.to_dict()),
        )
        # As a load, because a schema can be larger than a statement.
        self._client.write(pa.Table.from_pylist([info._asdict()]), f"{self._schema}.schemas")

    def add_load(self, load_id: str, source: str, tables: list[str]) -> None:
        self._client.execute(
            f"INSERT INTO {self._name('loads')} VALUES (?, ?, ?, now())",
            [load_id, source, tables],
            idempotency_key=f"dlt/{source}/{load_id}",
        )

    def add_table_loads(self, load_id: str, loads: Sequence[TableLoad]) -> None:
        """Makes a complete load count in the views. Earlier ones that aren't listed yet are taken to be of its kind."""
        self._client.execute(
            f"""INSERT INTO {self.table_loads}
            SELECT DISTINCT ON (name, load_id) name, load_id, disposition = 'merge',
                disposition = 'replace' OR (is_refresh AND load_id = $1),
                if(load_id = $1, boundary, completed_ts), completed_ts
            FROM (
                SELECT unnest($2::VARCHAR[]) AS name, unnest($3::VARCHAR[]) AS disposition,
                    unnest($4::BOOLEAN[]) AS is_refresh, unnest($5::TIMESTAMPTZ[]) AS boundary
            ) JOIN {self._name("loads")} AS loads ON load_id = $1 OR list_contains(tables, name)
            ANTI JOIN {self.table_loads} AS listed ON listed.table_name = name AND listed.load_id = loads.load_id""",
            [load_id, *zip(*loads, strict=True)],
        )

    def merged_tables(self) -> set[str]:
        listed = self._client.query(f"SELECT DISTINCT table_name FROM {self.table_loads} WHERE is_merge")
        return set(listed.to_arrow()["table_name"].to_pylist())

    def _tables(self) -> set[str]:
        sql = "SELECT table_name FROM information_schema.tables WHERE table_schema = ?"
        return {name for (name,) in self._client.execute(sql, [self._schema]).rows}

    def _name(self, table: str) -> str:
        return quote_name(self._schema, table)

    def _first(self, sql: str, *parameters: object) -> dict[str, Any] | None:
        return next(iter(self._client.query(f"{sql} LIMIT 1", parameters).to_arrow().to_pylist()), None)
