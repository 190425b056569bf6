"""Each question is asked until psycopg prepares it."""

import math
import threading
import uuid
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import psycopg
from shop import placed, url

runs = range(7)
values = [
    *(True, 7, 2**40, 2**70, -0.1, math.inf, Decimal("-12345678901234567890.000000001"), "it's \\ 😀", b"\0\xff"),
    *(date(1, 2, 3), time(4, 5, 6, 7), datetime(1999, 1, 1, 1), placed, timedelta(days=-3, microseconds=5)),
    *(uuid.UUID(int=5), [1, None], [date(2030, 1, 1)], None),
]

with psycopg.connect(url) as connection:
    for mark, binary in [("%t", False), ("%b", True)]:
        for _ in runs:
            row = connection.execute(f"SELECT {', '.join([mark] * len(values))}", values, binary=binary).fetchone()
            assert list(row) == values, row
    for _ in runs:
        rows = connection.execute("SELECT id FROM shop.orders WHERE tags[1] = ANY(%s)", [["a", "z"]]).fetchall()
        assert rows == [(1,)], rows
    connection.rollback()

    connection.execute("CREATE TABLE work.psycopg (n integer)")
    connection.commit()
    connection.execute("INSERT INTO work.psycopg VALUES (1000)")
    connection.rollback()
    connection.execute("INSERT INTO work.psycopg VALUES (100)")
    with suppress(psycopg.errors.UndefinedTable), connection.transaction():
        connection.execute("DELETE FROM work.psycopg")
        connection.execute("FROM shop.missing")
    connection.commit()

    connection.autocommit = True
    threading.Timer(0.5, connection.cancel_safe).start()
    try:
        connection.execute("SELECT max(i) FROM range(1e13::BIGINT) t(i)")
        raise AssertionError("It was not cancelled.")
    except psycopg.errors.QueryCanceled:
        pass
    connection.cursor().executemany("INSERT INTO work.psycopg VALUES (%s)", [[n] for n in runs])
    assert connection.execute("SELECT sum(n) FROM work.psycopg").fetchone() == (121,)

    with connection.cursor().copy("COPY work.psycopg FROM STDIN") as copy:
        copy.write_row([-1])
    with connection.cursor().copy("COPY (SELECT min(n) FROM work.psycopg) TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["integer"])
        assert list(copy.rows()) == [(-1,)]
    listed = "SELECT table_name FROM information_schema.tables WHERE table_schema = %s ORDER BY 1"
    assert connection.execute(listed, ["shop"]).fetchall() == [("orders",), ("recent",)]
