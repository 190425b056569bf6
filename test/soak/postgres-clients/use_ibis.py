"""Ibis compiles expressions to Postgres's SQL, and learns the columns of `sql` from a temporary view."""

from decimal import Decimal

import ibis
from shop import orders, password, port, user

# Ibis doesn't decode the user in a URL.
lake = ibis.postgres.connect(host="127.0.0.1", port=port, user=user, password=password, database="lake")
assert lake.list_databases() == ["shop", "work"]
assert lake.list_tables(database="shop") == ["orders", "recent"]

table = lake.table("orders", database="shop")
types = ["!int32", "decimal(10, 2)", "timestamp('UTC', 6)", "array<string>", "string"]
assert table.schema() == ibis.schema(names=list(orders[0]), types=types), table.schema()
assert table.order_by("id").to_pyarrow().to_pylist() == orders
months = table.group_by(month=table.placed.month()).agg(n=table.count(), total=table.total.sum()).order_by("month")
assert months.execute().values.tolist() == [[1, 1, Decimal("9.50")], [2, 2, Decimal("0.75")]]
assert (table.id.min() * 0.00045).round(5).execute() == 0.00045
assert lake.sql("SELECT max(id) / 3 AS third FROM shop.orders").execute().third.tolist() == [1]

made = lake.create_table("ibis", ibis.memtable({"n": [1], "word": ["a"]}), database="work")
lake.insert("ibis", made.mutate(n=made.n + 1), database="work")
assert made.order_by("n").execute().values.tolist() == [[1, "a"], [2, "a"]]
