"""No value changes on its way in or out."""

import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

EDGES = pa.table(
    {
        "big": pa.array([2**63 - 1, -(2**63), None]),
        "unsigned": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "tiny": pa.array([-128, 127, None], pa.int8()),
        "exact": pa.array([Decimal("9" * 28 + "." + "1" * 10), Decimal("-1e-10"), None], pa.decimal128(38, 10)),
        "odd": pa.array([math.nan, -math.inf, None]),
        "zero": pa.array([0.0, -0.0, 5e-324]),
        "single": pa.array([0.1, 3.4e38, None], pa.float32()),
        "flag": pa.array([True, False, None]),
        "text": pa.array(["", " 007\x00'🦆 ", None]),
        "bytes": pa.array([b"", b"\x00\xff", None]),
        "day": pa.array([date.min, date.max, None]),
        "clock": pa.array([time.min, time.max, None]),
        "local": pa.array([datetime(1600, 1, 1), datetime(2300, 1, 1, 0, 0, 0, 1), None]),
        "instant": pa.array([datetime(2030, 1, 1, tzinfo=UTC), datetime(1969, 1, 1, tzinfo=UTC), None]),
        "nanos": pa.array([1_700_000_000_123_456_789, -1, None], pa.timestamp("ns")),
        "list": pa.array([[2**62, None], [], None]),
        "struct": pa.array([{"a": 1, "b": ["x"]}, {"a": None, "b": None}, None]),
    }
)

FORMS = {
    "arrow": (lambda table: table, lambda result: result.to_arrow()),
    "pandas": (
        lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
        lambda result: pa.Table.from_pandas(result.to_pandas()),
    ),
    "polars": (pl.DataFrame, lambda result: result.to_polars().to_arrow()),
}


def spelt(table):
    """As text, in which NaN equals itself and 0.0 differs from -0.0."""
    return {name: repr(values) for name, values in table.to_pydict().items()}


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_comes_back_as_it_went_in(client, form):
    make, read = FORMS[form]
    client.write(make(EDGES), f"curated.edges_{form}")
    assert spelt(read(client.query(f"FROM curated.edges_{form}"))) == spelt(EDGES)


def test_a_result_keeps_the_signs_of_many_zeros(client):
    result = client.query("SELECT (['0.0', '-0.0'][range % 2 + 1])::DOUBLE AS zero FROM range(5000)")
    assert spelt(result.to_arrow()) == spelt(pa.table({"zero": [0.0, -0.0] * 2500}))


def test_types_that_only_sql_has(client):
    key = UUID(int=2**127 + 5)
    result = client.query(
        """SELECT 10::HUGEINT * 9223372036854775807 AS huge, INTERVAL '1 month 1 microsecond' AS span, ?::UUID AS key,
           '{"a": 1.10}'::JSON AS doc, MAP {'k': 1} AS map, 1 AS n, 2 AS n""",
        [key],
    )
    expected = {
        "huge": Decimal(10 * (2**63 - 1)),
        "span": "1 month 00:00:00.000001",
        "key": key,
        "doc": '{"a": 1.10}',
        "map": [("k", 1)],
        "n": 1,
        "n_1": 2,
    }
    assert result.to_arrow().to_pylist() == [expected]
    assert result.to_pandas().iloc[0].to_dict() == expected
    assert result.to_polars().to_dicts() == [{**expected, "key": key.bytes, "map": {"k": 1}}]
    types = [column.type for column in client.write(result.to_arrow(), "curated.sql_types").columns]
    assert types[:5] == ["DECIMAL(38,0)", "VARCHAR", "UUID", "JSON", "MAP(VARCHAR, INTEGER)"]


def test_pandas_own_types(client):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["s", "m"]),
            "count": pd.array([2**53 + 1, None], "Int64"),
            "share": [0.5, math.nan],
            "at": pd.to_datetime(["2030-06-01 12:00", None]).tz_localize("Europe/Oslo"),
            "blank": [None, None],
        },
        index=pd.Index([3, 4], name="id"),
    )
    written = client.write(frame, "curated.from_pandas")
    assert written.columns[-1].type == "VARCHAR"
    assert client.query("FROM curated.from_pandas").to_arrow().to_pydict() == {
        "id": [3, 4],
        "size": ["s", "m"],
        "count": [2**53 + 1, None],
        "share": [0.5, None],
        "at": [datetime(2030, 6, 1, 10, tzinfo=UTC), None],
        "blank": [None, None],
    }
    unnamed = frame.reset_index(drop=True).iloc[[1, 0]]
    assert [column.name for column in client.write(unnamed, "curated.unnamed").columns] == list(frame.columns)


def test_an_index_of_days_is_kept_even_without_a_name(client):
    client.write(pd.DataFrame({"n": [1]}, index=pd.to_datetime(["2030-01-01"])), "curated.series")
    assert client.query("FROM curated.series").to_arrow().to_pylist() == [{"index": datetime(2030, 1, 1), "n": 1}]


def test_polars_own_types(client):
    frame = pl.DataFrame({"wide": [2**100], "size": ["s"]}, {"wide": pl.Int128, "size": pl.Enum(["s"])})
    client.write(frame, "curated.from_polars")
    assert client.query("FROM curated.from_polars").to_polars().rows() == [(2**100, "s")]
    with pytest.raises(ValueError, match='"late" holds a value that Polars'):
        client.query("SELECT TIME '24:00:00' AS late").to_polars()


def test_a_period_is_refused_rather_than_stored_as_a_bare_number(client):
    with pytest.raises(TypeError, match='"month" holds periods'):
        client.write(pd.DataFrame({"month": [pd.Period("2030-01")]}), "curated.periods")


def test_an_empty_frame_keeps_its_columns(client):
    assert client.write(EDGES.slice(0, 0), "curated.nothing").row_count == 0
    assert client.query("FROM curated.nothing").to_polars().columns == EDGES.column_names


@pytest.mark.parametrize("value", [timedelta(1), [timedelta(1)], {"a": timedelta(1)}])
def test_a_duration_is_refused_rather_than_stored_as_a_bare_number(client, value):
    with pytest.raises(TypeError, match='"took" holds durations'):
        client.write(pa.table({"took": [value]}), "curated.durations")


@pytest.mark.parametrize(
    ("value", "sql_type"),
    [
        (None, "INTEGER"),
        (True, "BOOLEAN"),
        (2**63 - 1, "BIGINT"),
        (0.1, "DOUBLE"),
        (-math.inf, "DOUBLE"),
        (Decimal("1234567890123456789.0000000001"), "DECIMAL(38,10)"),
        ("'; DROP TABLE t; --\x00", "VARCHAR"),
        (b"\x00\\\xff", "BLOB"),
        (date(33, 1, 2), "DATE"),
        (time(1, 2, 3, 4), "TIME"),
        (datetime(2030, 1, 1, 0, 0, 0, 1, timezone(timedelta(hours=5.5))), "TIMESTAMPTZ"),
        (pd.Timestamp(1_700_000_000_123_456_789), "TIMESTAMP_NS"),
        ([1, None, 2**63 - 1], "BIGINT[]"),
        ([date(2030, 1, 1)], "DATE[]"),
    ],
)
def test_a_parameter_keeps_its_value(client, value, sql_type):
    result = client.query(f"SELECT $value::{sql_type} AS value", {"value": value})
    assert result.to_arrow()["value"].to_pylist() == [value]
