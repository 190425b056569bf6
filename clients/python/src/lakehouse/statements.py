"""Runs SQL, alone or in a session."""

from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from lakehouse.connection import Connection, Json
from lakehouse.results import Column, QueryResult, StatementResult
from lakehouse.sql import Parameters, encode_parameters


class Statements:
    """What a client and a session have in common."""

    project: str
    _connection: Connection

    def query(
        self, sql: str, parameters: Parameters | None = None, *, schema: str | None = None, label: str | None = None
    ) -> QueryResult:
        """Runs one read, and gives all its rows. `schema` is where tables named without one are looked for."""
        fields = {**self._statement(sql, parameters, schema, label), "format": "FILE_FORMAT_PARQUET"}
        answer = self._connection.send("POST", "/v1/statements:download", body=fields)
        if not (statement_id := answer.headers.get("Lakehouse-Statement-Id")):
            raise answer.unexpected()
        return QueryResult(
            pq.ParquetFile(pa.BufferReader(answer.body)).read(),
            statement_id=statement_id,
            snapshot_id=int(answer.headers.get("Lakehouse-Snapshot-Id", 0)),
            warnings=[unquote(text) for text in answer.headers.get("Lakehouse-Warnings", "").split(",") if text],
        )

    def execute(
        self,
        sql: str,
        parameters: Parameters | None = None,
        *,
        schema: str | None = None,
        max_rows: int | None = None,
        idempotency_key: str | None = None,
        label: str | None = None,
    ) -> StatementResult:
        """Runs one statement of any kind. A write is applied at most once for each `idempotency_key`.

        The history keeps `label` with it, to tell what it was for.
        """
        fields = self._statement(sql, parameters, schema, label)
        fields |= {"maxRows": max_rows, "idempotencyKey": idempotency_key}
        answer = self._connection.send("POST", "/v1/statements", body=fields).json()
        return StatementResult(
            statement_id=answer["statementId"],
            snapshot_id=int(answer["snapshotId"]),
            rows_affected=int(answer["rowsAffected"]),
            columns=columns_of(answer),
            rows=answer["rows"],
            truncated=answer["truncated"],
            warnings=answer["warnings"],
        )

    def _statement(self, sql: str, parameters: Parameters | None, schema: str | None, label: str | None) -> Json:
        encoded = encode_parameters(parameters)
        return {"sql": sql, "parameters": encoded, "project": self.project, "schema": schema, "label": label}


def columns_of(answer: Json) -> list[Column]:
    return [Column(column["name"], column["type"]) for column in answer["columns"]]
