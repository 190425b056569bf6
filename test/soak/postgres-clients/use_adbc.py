"""ADBC reads and ingests by binary COPY."""

import pyarrow as pa
from adbc_driver_postgresql import dbapi
from shop import all_orders, orders, placed, url

with dbapi.connect(url) as connection, connection.cursor() as cursor:
    [lake] = connection.adbc_get_objects(db_schema_filter="shop").read_all().to_pylist()
    [shop] = lake["catalog_db_schemas"]
    tables = {table["table_name"]: table for table in shop["db_schema_tables"]}
    assert {name: table["table_type"] for name, table in tables.items()} == {"orders": "table", "recent": "view"}
    assert [column["column_name"] for column in tables["orders"]["table_columns"]] == list(orders[0])
    assert connection.adbc_get_table_schema("recent", db_schema_filter="shop") == pa.schema({"id": pa.int32()})

    cursor.execute(all_orders)
    # The driver gives a numeric as its text.
    assert cursor.fetch_arrow_table().to_pylist() == [{**order, "total": str(order["total"])} for order in orders]

    table = pa.table({"n": [1, 2], "word": ["a", None], "share": [0.5, -1e300], "at": [placed] * 2, "ns": [[1], []]})
    for mode in ["create", "replace", "append"]:
        assert cursor.adbc_ingest("adbc", table, mode, db_schema_name="work") == 2
    connection.commit()
    cursor.execute("SELECT * FROM work.adbc WHERE n > $1 ORDER BY n", [0])
    assert cursor.fetch_arrow_table().to_pylist() == table.take([0, 0, 1, 1]).to_pylist()
