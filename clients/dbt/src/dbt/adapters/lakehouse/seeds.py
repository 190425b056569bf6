"""A seed's rows on their way into the lake."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from lakehouse import Client, quote_name

if TYPE_CHECKING:
    import agate

Batch = list[list[str | None]]
"""Some of a seed's rows, as a list of text for each column."""

# JSON can spell a character in 12 bytes, and a request may have 16 MiB.
_BATCH_CHARACTERS = 1_000_000


def batches_of(seed: "agate.Table") -> Iterator[Batch]:
    """Each fits a request. A seed without rows gives one empty batch."""
    batch: Batch = [[] for _ in seed.column_names]
    size = 0
    for row in seed.rows:
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [[] for _ in batch], 0
        for column, value in zip(batch, row, strict=True):
            text = None if value is None else str(value)
            column.append(text)
            size += len(text or "") + 1
    yield batch


def load_into_raw(client: Client, rows: pa.Table, schema: str, table: str, *, exists: bool) -> None:
    """Puts the rows in place of the seed's earlier load, which is known by its file's name. Other loads stay.

    Retracting comes first, so that no reader gets a row twice, and only after the gate has passed the new rows.
    """
    with TemporaryDirectory() as folder:
        file = Path(folder, "dbt-seed.parquet")
        pq.write_table(rows, file)
        ids = client.execute(f"SELECT DISTINCT _load_id FROM {quote_name(schema, table)}").rows if exists else []
        loads = [client.request("GET", f"loads/{id}")["load"] for (id,) in ids]
        earlier = [load for load in loads if load["fileName"] == file.name]
        if [load["checksum"] for load in earlier] == [hashlib.sha256(file.read_bytes()).hexdigest()]:
            return
        if earlier:
            client.import_file(file, f"{schema}.{table}", dry_run=True)
        for load in earlier:
            client.request("POST", f"loads/{load['id']}:retract", body={})
        client.import_file(file, f"{schema}.{table}")
