"""The helper that holds definitions to a layout."""

import dagster as dg
import pytest

from lakehouse import LakehouseError
from lakehouse.dagster import assert_layout, table_of
from lakehouse.layout import Layout


def definitions(*keys):
    return dg.Definitions(assets=[dg.AssetSpec(key.split("/")) for key in keys])


def faults(preset, *keys, ignore=()):
    try:
        assert_layout(definitions(*keys), Layout.preset(preset), ignore=ignore)
    except AssertionError as error:
        return [line.strip() for line in str(error).splitlines()[1:]]
    return []


def test_every_fault_is_listed():
    keys = ["orders", "gold/x", "staging/orders", "marts/a_b", "marts/a/b", "marts/1st", "raw/shop__orders", "report"]
    assert faults("dbt", *keys, ignore=["report"]) == [
        'gold/x: "gold" is none of the layers raw, staging, intermediate, marts',
        "marts/1st: a table's name has letters, digits and underscores, no digit first",
        "orders: a key needs a layer and a table",
        'staging/orders: names in "staging" look like stg_<source>__<entity>',
        'marts/a/b and marts/a_b: each is the table "a_b"',
    ]


def test_layers_share_a_name_only_where_the_layout_allows():
    assert faults("medallion", "raw/a__b", "curated/a__b") == []
    assert faults("dbt", "raw/a__b", "marts/a__b") == ['marts/a__b and raw/a__b: each is the table "a__b"']


@pytest.mark.parametrize(
    ("preset", "keys"),
    [
        ("medallion", ["curated/" + "a" * 64, "curated/" + "b" * 65, "curated/_Mixed/Case", "curated/1a"]),
        ("dbt", ["marts/" + "a" * 52, "marts/" + "b" * 53, "staging/stg_a__b", "staging/stg_a_b", "staging/stg___b"]),
    ],
)
def test_the_server_agrees(lake, preset, keys):
    client = lake.create_project(preset)
    assert Layout.of(client) == Layout.preset(preset)

    def is_taken(key):
        try:
            return bool(client.execute(f"CREATE TABLE {table_of(key.split('/')).sql} (n INTEGER)"))
        except LakehouseError as error:
            return error.reason != "INVALID_NAME"

    assert [key for key in keys if is_taken(key)] == [key for key in keys if not faults(preset, key)] == keys[0:3:2]
