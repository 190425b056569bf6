"""Polars reads by connectorx and writes by SQLAlchemy, unless it is told to use ADBC."""

from datetime import date

import polars as pl
from shop import all_orders, orders, placed, url

assert pl.read_database_uri(all_orders, url).to_dicts() == orders

frame = pl.DataFrame({"n": [1, 2], "word": ["a", None], "day": [date(2030, 1, 2)] * 2, "at": [placed] * 2})
frame.write_database("work.polars", url)
frame.write_database("work.polars", url, if_table_exists="append", engine="adbc")
stored = pl.read_database_uri("SELECT * FROM work.polars ORDER BY n", url)
assert stored.rows() == frame[[0, 0, 1, 1]].rows(), stored
