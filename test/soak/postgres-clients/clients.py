"""psycopg, SQLAlchemy and pandas on the Postgres wire. Each question is asked until psycopg prepares it."""

import math
import sys
import threading
import uuid
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

port, user, password = sys.argv[1:]
login = {"host": "127.0.0.1", "port": port, "user": user, "password": password, "dbname": "lake"}
runs = range(7)
placed = datetime(2030, 1, 15, 12, tzinfo=UTC)
values = [
    *(True, 7, 2**40, 2**70, -0.1, math.inf, Decimal("-12345678901234567890.000000001"), "it's \\ 😀", b"\0\xff"),
    *(date(1, 2, 3), time(4, 5, 6, 7), datetime(1999, 1, 1, 1), placed, timedelta(days=-3, microseconds=5)),
    *(uuid.UUID(int=5), [1, None], [date(2030, 1, 1)], None),
]

with psycopg.connect(**login) as connection:
    for mark, binary in [("%t", False), ("%b", True)]:
        for _ in runs:
            row = connection.execute(f"SELECT {', '.join([mark] * len(values))}", values, binary=binary).fetchone()
            assert list(row) == values, row
    for _ in runs:
        rows = connection.execute("SELECT id FROM shop.orders WHERE tags[1] = ANY(%s)", [["a", "z"]]).fetchall()
        assert rows == [(1,)], rows
    connection.rollback()

    connection.execute("INSERT INTO shop.psycopg VALUES (1000)")
    connection.rollback()
    connection.execute("INSERT INTO shop.psycopg VALUES (100)")
    with suppress(psycopg.errors.UndefinedTable), connection.transaction():
        connection.execute("DELETE FROM shop.psycopg")
        connection.execute("FROM shop.missing")
    connection.commit()

    connection.autocommit = True
    threading.Timer(0.5, connection.cancel_safe).start()
    try:
        connection.execute("SELECT max(i) FROM range(1e13::BIGINT) t(i)")
        raise AssertionError("It was not cancelled.")
    except psycopg.errors.QueryCanceled:
        pass
    connection.cursor().executemany("INSERT INTO shop.psycopg VALUES (%s)", [[n] for n in runs])
    assert connection.execute("SELECT sum(n) FROM shop.psycopg").fetchone() == (121,)

engine = sa.create_engine("postgresql+psycopg://", connect_args=login)
for _ in runs:
    inspector = sa.inspect(engine)
    assert inspector.get_schema_names() == ["shop"]
    assert sorted(inspector.get_table_names("shop")) == ["jdbc", "jdbc_keyed", "orders", "psycopg"]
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

models = sa.MetaData(schema="shop")
sa.Table("teams", models, sa.Column("code", sa.Text, primary_key=True))
players = sa.Table(
    "players",
    models,
    sa.Column("team", sa.ForeignKey("teams.code", ondelete="CASCADE")),
    sa.Column("number", sa.Integer, sa.CheckConstraint("number > 0")),
    sa.Column("name", sa.Text, unique=True),
    sa.Column("goals", sa.Integer, index=True),
    sa.PrimaryKeyConstraint("number", "team"),
)
models.create_all(engine)
inspector = sa.inspect(engine)
key = inspector.get_pk_constraint("players", "shop")
assert (key["name"], key["constrained_columns"]) == ("players_pkey", ["number", "team"]), key
assert [each["column_names"] for each in inspector.get_unique_constraints("players", "shop")] == [["name"]]
assert [each["sqltext"] for each in inspector.get_check_constraints("players", "shop")] == ["number > 0"]
assert [each["duplicates_constraint"] for each in inspector.get_indexes("players", "shop")] == ["players_name_key"]
[foreign] = inspector.get_foreign_keys("players", "shop")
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

frame = pd.DataFrame({"n": [1, 2], "word": ["a", None], "share": [0.5, 1.5], "placed": [placed, placed]})
for if_exists in ["fail", "append", "replace", "append"]:
    frame.to_sql("frame", engine, schema="shop", if_exists=if_exists, index=False)
with suppress(ZeroDivisionError), engine.begin() as transaction:
    frame.head(1).to_sql("frame", transaction, schema="shop", if_exists="replace", index=False)
    raise ZeroDivisionError
stored = pd.read_sql("SELECT * FROM shop.frame ORDER BY n", engine)
assert stored.equals(frame.loc[[0, 0, 1, 1]].reset_index(drop=True)), stored
with engine.begin() as transaction:
    transaction.execute(sa.text("DROP TABLE shop.frame"))
print("ok")
