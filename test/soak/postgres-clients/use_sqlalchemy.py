"""SQLAlchemy's reflection, streaming and models. Each question is asked until psycopg prepares it."""

from contextlib import suppress
from decimal import Decimal

import pandas as pd
import sqlalchemy as sa
from shop import all_orders, placed, url
from shop import orders as seen
from sqlalchemy.dialects.postgresql import insert

runs = range(7)
engine = sa.create_engine(url)
for _ in runs:
    inspector = sa.inspect(engine)
    assert inspector.get_schema_names() == ["shop", "work"]
    assert inspector.get_table_names("shop") == ["orders"]
    assert inspector.get_view_names("shop") == ["recent"]
    assert not inspector.has_table("plans", "secret")
    orders = sa.Table("orders", sa.MetaData(), schema="shop", autoload_with=engine)
    shape = [(column.name, column.type.compile(engine.dialect), column.nullable) for column in orders.columns]
    assert shape == [
        ("id", "INTEGER", False),
        ("total", "NUMERIC(10, 2)", True),
        ("placed", "TIMESTAMP WITH TIME ZONE", True),
        ("tags", "TEXT[]", True),
        ("card", "TEXT", True),
    ], shape
    assert orders.comment == "All orders"
    frame = pd.read_sql(sa.select(orders).where(orders.c.total > 1), engine, coerce_float=False)
    assert frame.values.tolist() == [[1, Decimal("9.50"), placed, ["a", "b c"], None]], frame
assert pd.read_sql_table("recent", engine, schema="shop")["id"].tolist() == [1]

with engine.connect().execution_options(stream_results=True) as streaming:
    result = streaming.execute(sa.text(all_orders))
    assert result.cursor.name, "The cursor is not the server's."
    assert list(result.mappings().partitions(2)) == [seen[:2], seen[2:]]

models = sa.MetaData(schema="work")
sa.Table("teams", models, sa.Column("code", sa.Text, primary_key=True))
players = sa.Table(
    "players",
    models,
    sa.Column("team", sa.ForeignKey("teams.code", ondelete="CASCADE")),
    sa.Column("number", sa.Integer, sa.CheckConstraint("number > 0")),
    sa.Column("name", sa.String(20), unique=True),
    sa.Column("goals", sa.Integer, index=True),
    sa.PrimaryKeyConstraint("number", "team"),
)
models.create_all(engine)
inspector = sa.inspect(engine)
assert [str(each["type"]) for each in inspector.get_columns("players", "work")][2] == "VARCHAR(20)"
key = inspector.get_pk_constraint("players", "work")
assert (key["name"], key["constrained_columns"]) == ("players_pkey", ["number", "team"]), key
assert [each["column_names"] for each in inspector.get_unique_constraints("players", "work")] == [["name"]]
assert [each["sqltext"] for each in inspector.get_check_constraints("players", "work")] == ["number > 0"]
assert [each["duplicates_constraint"] for each in inspector.get_indexes("players", "work")] == ["players_name_key"]
in_duckdb = sa.inspect(sa.create_engine(url, connect_args={"options": "-clakehouse.dialect=duckdb"}))
assert in_duckdb.get_indexes("players", "work") == inspector.get_indexes("players", "work")
[foreign] = inspector.get_foreign_keys("players", "work")
assert (foreign["referred_table"], foreign["options"]) == ("teams", {"ondelete": "CASCADE"}), foreign
with engine.begin() as transaction:
    scored = insert(players).values(team="a", number=9, goals=1)
    scored = scored.on_conflict_do_update(index_elements=["team", "number"], set_={"goals": players.c.goals + 1})
    goals = [transaction.scalar(scored.returning(players.c.goals)) for _ in runs]
    assert goals == [n + 1 for n in runs], goals
with suppress(sa.exc.IntegrityError), engine.begin() as transaction:
    transaction.execute(players.insert().values(team="a", number=9))
    raise AssertionError("The key was taken twice.")
models.drop_all(engine)
