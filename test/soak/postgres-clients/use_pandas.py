"""`at` is a reserved word only in DuckDB's dialect, so SQLAlchemy doesn't quote it."""

from contextlib import suppress

import pandas as pd
import sqlalchemy as sa
from shop import placed, url

engine = sa.create_engine(url)
frame = pd.DataFrame({"n": [1, 2], "Word": ["a", None], "share": [0.5, 1.5], "at": [placed, placed]})
for if_exists in ["fail", "append", "replace", "append"]:
    frame.to_sql("frame", engine, schema="work", if_exists=if_exists, index=False)
with suppress(ZeroDivisionError), engine.begin() as transaction:
    frame.head(1).to_sql("frame", transaction, schema="work", if_exists="replace", index=False)
    raise ZeroDivisionError
stored = pd.read_sql("SELECT * FROM work.frame ORDER BY n", engine)
assert stored.equals(frame.loc[[0, 0, 1, 1]].reset_index(drop=True)), stored

frame.to_sql("indexed", engine, schema="work")
assert pd.read_sql_table("indexed", engine, schema="work", index_col="index").equals(frame)
