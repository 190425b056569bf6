"""The views of current rows, against dlt's own DuckDB destination after the same loads."""

import copy
import random
from datetime import UTC, datetime

import dlt
import duckdb
import pyarrow as pa
import pytest

from lakehouse.dlt import LakehouseDestination

UPSERT = {"disposition": "merge", "strategy": "upsert"}
SCD2 = {"disposition": "merge", "strategy": "scd2"}
FLAGGED = {"gone": {"hard_delete": True, "data_type": "bool"}}


@pytest.fixture(scope="module")
def client(lake):
    return lake.create_project()


class Twins:
    """One pipeline into the lake, and one into DuckDB."""

    def __init__(self, lake, client, folder, name):
        self.client, self.name, self.duckdb = client, name, duckdb.connect()
        self.duckdb.execute("SET TimeZone = 'UTC'")
        ours = LakehouseDestination({"url": lake.url, "token": lake.admin_token, "project": client.project})
        self.pipelines = [
            dlt.pipeline(name, str(folder / "lake"), destination=ours),
            dlt.pipeline(
                name, str(folder / "duck"), destination=dlt.destinations.duckdb(self.duckdb), dataset_name="d"
            ),
        ]

    def load(self, refresh=None, **tables):
        """Each table is its rows and its hints. Every table of DuckDB must then equal its view."""
        for pipeline in self.pipelines:
            pipeline.activate()
            resources = [
                dlt.resource(copy.deepcopy(rows), name=name, **copy.deepcopy(hints))
                for name, (rows, hints) in tables.items()
            ]
            pipeline.run(resources, refresh=refresh)
        schema = pipeline.default_schema
        for table in schema.data_table_names(seen_data_only=True):
            expected = self.duckdb.execute(f"FROM d.{table}").to_arrow_table()
            found = self.rows(table)
            assert set(found.column_names) == set(expected.column_names), table
            assert comparable(found) == comparable(expected), table

    def rows(self, table):
        return self.client.query(f"FROM raw_current.{self.name}__{table}").to_arrow()


def comparable(table):
    """Without the ids that dlt draws by chance. Nested rows carry their root's values in their place."""
    names = sorted(name for name in table.column_names if not (name.startswith("_dlt_") and name.endswith("_id")))
    rows = table.select(names).to_pylist()
    return sorted(
        [str(value.astimezone(UTC) if isinstance(value, datetime) else value) for value in row.values()] for row in rows
    )


@pytest.fixture
def twins(lake, client, tmp_path, request):
    return Twins(lake, client, tmp_path, request.node.name.removeprefix("test_")[:12].strip("_"))


def made_up(chance, *, repeats=False, nested=False):
    """Few keys and values, so that rows change, go, and come back as they were."""
    ids = chance.choices(range(8), k=7) if repeats else chance.sample(range(8), k=5)
    rows = []
    for id in ids:
        row = {"id": id, "shop": ["a", "b", "c", None][id % 4], "v": chance.randrange(2), "gone": chance.random() < 0.3}
        if nested:
            mark = f"{id}/{chance.randrange(3)}"
            row["items"] = [{"of": mark, "tags": [mark] * chance.randrange(3)} for _ in range(chance.randrange(3))]
        rows.append(row)
    return rows


def test_deletes_by_keys_and_flags(twins):
    chance = random.Random(1)
    merge = {"write_disposition": "merge"}
    keyed = {**merge, "primary_key": "id"}
    for step in range(4):
        ranked = [{**row, "rank": (index * 3) % 7} for index, row in enumerate(made_up(chance, repeats=True))]
        dated = [{**row, "gone": "today" if row["gone"] else None} for row in ranked]
        shops = [{**row, "shop": row["shop"] or "d"} for row in made_up(chance)[:3]]
        twins.load(
            flagged=(made_up(chance, repeats=True, nested=True), {**keyed, "columns": FLAGGED}),
            ranked=(dated, {**keyed, "columns": {"gone": {"hard_delete": True}, "rank": {"dedup_sort": "desc"}}}),
            grouped=(shops, {**merge, "merge_key": "shop"}),
            either=([{**row, "day": (row["id"] + step) % 5} for row in shops], {**keyed, "merge_key": ["day", "v"]}),
            arrow=([pa.Table.from_pylist(made_up(chance))], {**merge, "primary_key": ["id", "v"], "columns": FLAGGED}),
        )
    assert len(twins.rows("flagged__items__tags")) > 0


def test_upserts_with_nested_lists(twins):
    chance = random.Random(2)
    hints = {"write_disposition": UPSERT, "primary_key": "id", "columns": FLAGGED}
    for flags in [(False, True), (True, True), (True, True), (True, False)]:
        repeated = [{"id": 10 + index, "gone": flag} for index, flag in enumerate(flags)]
        twins.load(people=(made_up(chance, nested=True) + repeated, hints))


def test_scd2_keeps_each_version(twins):
    chance = random.Random(3)
    for day in range(1, 6):
        scd2 = {**SCD2, "boundary_timestamp": f"2030-01-0{day}T00:00:00Z"}
        named = {"validity_column_names": ["since", "until"], "active_record_timestamp": "9999-12-31"}
        steady = [{**row, "gone": False} for row in made_up(chance)]
        versioned = [{**row, "version": f"{row['id']}/{row['v']}"} for row in made_up(chance)]
        twins.load(
            whole=([*steady, {"id": 9, "items": [day // 3]}], {"write_disposition": {**scd2, **named}}),
            partly=(
                [{**row, "shop": row["shop"] or "d"} for row in steady[:3]],
                {"write_disposition": scd2, "merge_key": "shop"},
            ),
            versioned=(versioned, {"write_disposition": {**scd2, "row_version_column_name": "version"}}),
        )
    assert len(set(twins.rows("whole")["until"].to_pylist())) > 2


def test_changes_of_disposition_and_refreshes(twins):
    chance = random.Random(4)
    for disposition, refresh in [
        ("merge", None),
        ("append", None),
        ("replace", None),
        ("merge", None),
        ("merge", "drop_data"),
    ]:
        hints = {"write_disposition": disposition, "primary_key": "id"}
        twins.load(refresh, orders=(made_up(chance, nested=True), hints))
