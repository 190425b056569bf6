"""One of dlt's files, on its way through the gate."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq
from dlt.common.destination.client import RunnableLoadJob
from dlt.common.destination.exceptions import DestinationTerminalException, DestinationTransientException
from dlt.common.schema.typing import C_DLT_LOAD_ID

from lakehouse import Client, LakehouseError
from lakehouse.dlt.current import POSITION

# After these, the same file may well be taken. An ended token is among them, so that the package waits for a new one.
_PASSING = {
    "ABORTED",
    "CANCELLED",
    "DEADLINE_EXCEEDED",
    "INTERNAL",
    "RESOURCE_EXHAUSTED",
    "UNAUTHENTICATED",
    "UNAVAILABLE",
}


class AppendJob(RunnableLoadJob):
    def __init__(self, file_path: str, client: Client, table: str) -> None:
        super().__init__(file_path)
        self._client = client
        self._table = table

    def run(self) -> None:
        """dlt may run a job again after its commit, so the job's id is the idempotency key."""
        try:
            with pq.ParquetFile(self._file_path) as file:
                key = f"dlt/{self._load_id}/{self.job_id()}"
                self._client.write(self._rows(file), self._table, idempotency_key=key)
        except LakehouseError as error:
            kind = DestinationTransientException if error.code in _PASSING else DestinationTerminalException
            raise kind(f"{self._table}: {error}") from error
        except TypeError as error:
            raise DestinationTerminalException(f"{self._table}: {error}") from error

    def _rows(self, file: pq.ParquetFile) -> pa.RecordBatchReader:
        """dlt writes JSON as plain text, and gives no load id to nested rows or Arrow's. The views need more."""
        columns = self._load_table["columns"]
        documents = {name for name, column in columns.items() if column["data_type"] == "json"}
        fields = [
            field.with_type(pa.json_()) if field.name in documents and pa.types.is_string(field.type) else field
            for field in file.schema_arrow
        ]
        if C_DLT_LOAD_ID not in file.schema_arrow.names:
            fields.append(pa.field(C_DLT_LOAD_ID, pa.string()))
        if self._load_table["write_disposition"] == "merge":
            fields.append(pa.field(POSITION, pa.int64()))
        schema = pa.schema(fields)

        def batches() -> Iterator[pa.RecordBatch]:
            start = 0
            for batch in file.iter_batches():
                end = start + len(batch)
                added = {C_DLT_LOAD_ID: pa.repeat(self._load_id, len(batch)), POSITION: pa.arange(start, end)}
                arrays = [*batch.columns, *(added[name] for name in schema.names[batch.num_columns :])]
                yield pa.record_batch(arrays, names=schema.names).cast(schema)
                start = end

        return pa.RecordBatchReader.from_batches(schema, batches())
