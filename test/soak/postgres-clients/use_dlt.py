"""dlt's own Postgres destination: a merge with a nested table and a new column, a replacement, and restored state."""

import shutil
from decimal import Decimal

import dlt
from shop import placed, url


def open_pipeline():
    return dlt.pipeline("people", destination=dlt.destinations.postgres(url), dataset_name="loaded")


def merge(pipeline, rows):
    pipeline.run(rows, table_name="people", write_disposition="merge", primary_key="id")


pipeline = open_pipeline()
merge(
    pipeline, [{"id": 1, "at": placed, "pets": [{"name": "cat"}]}, {"id": 2, "at": placed, "pets": [{"name": "o'wl"}]}]
)
merge(pipeline, [{"id": 1, "at": None, "pay": Decimal("1.5"), "pets": [{"name": "dog"}]}])
for count in [1, 2]:
    pipeline.run([{"n": count}], table_name="counts", write_disposition="replace")

shutil.rmtree(pipeline.working_dir)
pipeline = open_pipeline()
pipeline.sync_destination()
assert sorted(pipeline.default_schema.data_table_names()) == ["counts", "people", "people__pets"]
with pipeline.sql_client() as client:
    joined = "SELECT id, at, pay, name FROM people JOIN people__pets ON _dlt_parent_id = people._dlt_id ORDER BY id"
    assert client.execute_sql(joined) == [(1, None, Decimal("1.5"), "dog"), (2, placed, None, "o'wl")]
    assert client.execute_sql("SELECT n FROM counts") == [(2,)]
