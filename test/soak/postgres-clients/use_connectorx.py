"""connectorx only reads, by binary COPY. With partitions it first asks for the bounds of their column."""

import connectorx
from shop import all_orders, orders, url

assert connectorx.read_sql(url, all_orders, return_type="arrow").to_pylist() == orders
parts = connectorx.read_sql(url, "SELECT id, total FROM shop.orders", partition_on="id", partition_num=2)
assert sorted(parts.values.tolist()) == [[1, 9.5], [3, 0.25], [4, 0.5]], parts
listed = connectorx.read_sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'shop'")
assert listed.values.tolist() == [["orders"]], listed
