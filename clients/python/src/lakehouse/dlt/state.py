"""dlt's own records, which are kept in a schema outside the layers."""

from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from dlt.common.destination.client import StateInfo, StorageSchemaInfo
from dlt.common.json import json
from dlt.common.schema import Schema

from lakehouse import Client, quote_name

_TABLES = {
    "loads": "load_id VARCHAR, source VARCHAR, tables VARCHAR[], completed_ts TIMESTAMPTZ",
    "schemas": """version_hash VARCHAR, schema_name VARCHAR, version BIGINT, engine_version BIGINT,
        inserted_at TIMESTAMPTZ, schema VARCHAR""",
    "states": """version BIGINT, engine_version BIGINT, pipeline_name VARCHAR, state VARCHAR,
        created_at TIMESTAMPTZ, version_hash VARCHAR, _dlt_load_id VARCHAR""",
}


class StateStore:
    def __init__(self, client: Client, schema: str) -> None:
        self._client = client
        self._schema = schema.lower()
        self.states_table = f"{self._schema}.states"

    def exists(self) -> bool:
        listed = self._client.execute(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = ?", [self._schema]
        )
        return _TABLES.keys() <= {name for (name,) in listed.rows}

    def create(self) -> None:
        """Takes the grant to create schemas only if nobody has made this one yet."""
        if not self._client.execute("FROM information_schema.schemata WHERE schema_name = ?", [self._schema]).rows:
            self._client.execute(f"CREATE SCHEMA IF NOT EXISTS {quote_name(self._schema)}")
        for table, columns in _TABLES.items():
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

    def _name(self, table: str) -> str:
        return quote_name(self._schema, table)

    def _first(self, sql: str, *parameters: object) -> dict[str, Any] | None:
        return next(iter(self._client.query(f"{sql} LIMIT 1", parameters).to_arrow().to_pylist()), None)
