"""Real Dagster runs."""

from datetime import date, datetime

import dagster as dg
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from lakehouse.dagster import LakehouseIOManager, LakehouseResource, ReportFiles, build_table_checks

DAYS = dg.DailyPartitionsDefinition(start_date="2020-09-07", end_date="2020-09-10")
MON, TUE, WED = date(2020, 9, 7), date(2020, 9, 8), date(2020, 9, 9)


@pytest.fixture
def resources(lake, client, monkeypatch):
    monkeypatch.setenv("TOKEN_FOR_DAGSTER", lake.admin_token)
    lakehouse = LakehouseResource(url=lake.url, token=dg.EnvVar("TOKEN_FOR_DAGSTER"), project=client.project)
    return {
        "lakehouse": lakehouse,
        "io_manager": LakehouseIOManager(lakehouse=lakehouse),
        "reports": ReportFiles(lakehouse=lakehouse),
    }


@pytest.fixture
def produce(resources):
    """Materializes an asset that returns these columns, for one partition or a range. Gives its metadata."""

    def run(key, columns, *, partitions_def=None, partition=None, last=None, **metadata):
        asset = dg.asset(key=key.split("/"), metadata=metadata, partitions_def=partitions_def)(
            lambda: pa.table(columns)
        )
        tags = {"dagster/asset_partition_range_start": partition, "dagster/asset_partition_range_end": last}
        chosen = {"tags": tags} if last else {"partition_key": partition}
        return metadata_of(dg.materialize([asset], resources=resources, **chosen))

    return run


def metadata_of(result):
    return values_of(result.get_asset_materialization_events()[0].materialization)


def values_of(event):
    return {name: entry.value for name, entry in event.metadata.items()}


def rows(client, sql):
    return [tuple(row.values()) for row in client.query(f"{sql} ORDER BY ALL").to_arrow().to_pylist()]


def test_frames_flow_between_layers(resources, client):
    @dg.asset(key=["raw", "sales", "orders"], group_name="sales")
    def orders():
        return pd.DataFrame({"id": [1, 2]})

    source = dg.AssetIn(key=orders.key)

    @dg.asset(key=["curated", "doubled"], ins={"orders": source})
    def doubled(orders: pl.DataFrame) -> pl.DataFrame:
        return orders.select(pl.col("id") * 2)

    @dg.asset(key=["curated", "total"], ins={"orders": source, "doubled": dg.AssetIn(key=doubled.key)})
    def total(orders: pd.DataFrame, doubled):
        return pa.table({"orders": [len(orders.index)], "sum": [sum(doubled["id"].to_pylist())]})

    for _ in range(2):
        metadata = metadata_of(dg.materialize([orders, doubled, total], resources=resources))
    assert rows(client, "FROM curated.total") == [(4, 12)]
    assert (metadata["rows"], metadata["domain"]) == (2, "sales")
    assert metadata["dagster/table_name"] == f"{client.project}.raw.sales_orders"
    assert metadata["snapshot"] == int(client.execute("DESCRIBE HISTORY raw.sales_orders").rows[0][0])


def test_append_and_merge(produce, client):
    produce("curated/people", {"id": [1], "name": ["a"]}, mode="append")
    produce("curated/people", {"id": [2], "name": ["b"]}, mode="append")
    produce("curated/people", {"id": [2, 3], "name": ["B", "c"]}, mode="merge", keys=["id"])
    assert rows(client, "FROM curated.people") == [(1, "a"), (2, "B"), (3, "c")]


def test_a_run_replaces_just_its_partition(produce, client):
    def run(day, numbers):
        metadata = produce(
            "curated/daily", {"n": pa.array(numbers, pa.int64())}, partitions_def=DAYS, partition=str(day)
        )
        assert metadata["rows"] == len(numbers)
        return rows(client, f"FROM curated.daily AT (VERSION => {metadata['snapshot']})")

    assert run(WED, []) == []
    run(MON, [1, 2])
    run(TUE, [3])
    assert run(MON, [4]) == [(3, TUE), (4, MON)]
    assert run(TUE, []) == [(4, MON)]
    statements = client.list_all("/v1/statements", "statements", query={"text": "PARTITIONED BY"})
    assert [each["state"] for each in statements if '"daily"' in each["sql"]] == ["STATEMENT_STATE_SUCCEEDED"]


def test_on_raw_a_partition_is_appended(produce, client):
    for number in (1, 2):
        produce("raw/daily", {"n": [number]}, partitions_def=DAYS, partition=str(MON))
    assert rows(client, "SELECT n, partition_date FROM raw.daily") == [(1, MON), (2, MON)]


def test_a_merge_stays_in_its_partition(produce, client):
    regions = dg.StaticPartitionsDefinition(["north", "o'er the sea"])
    for region, stock in [("north", 1), ("o'er the sea", 2), ("north", 3)]:
        columns = {"sku": ["a"], "stock": [stock]}
        produce("curated/stock", columns, partitions_def=regions, partition=region, mode="merge", keys="sku")
    assert rows(client, "SELECT stock, partition_key FROM curated.stock") == [(2, "o'er the sea"), (3, "north")]


def test_a_range_is_split_and_an_input_has_only_its_partitions(produce, resources):
    metadata = {"partition_column": "visit_date"}
    columns = {"visit_date": ["2020-09-07", "2020-09-08", "2020-09-09"], "n": [1, 2, 4]}
    written = produce("curated/visits", columns, partitions_def=DAYS, partition=str(MON), last=str(WED), **metadata)
    assert written["rows"] == 3
    visits = dg.AssetSpec(["curated", "visits"], partitions_def=DAYS, metadata=metadata).with_io_manager_key(
        "io_manager"
    )
    since_yesterday = dg.AssetIn(key=visits.key, partition_mapping=dg.TimeWindowPartitionMapping(start_offset=-1))
    seen = []

    @dg.asset(partitions_def=DAYS, ins={"visits": since_yesterday})
    def recent(visits) -> None:
        seen.extend(visits["n"].to_pylist())

    dg.materialize([visits, recent], resources=resources, partition_key=str(WED))
    assert sorted(seen) == [2, 4]


def test_an_asset_reads_its_own_previous_partition(resources, client):
    key, yesterday = ["curated", "running"], dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1)

    @dg.asset(key=key, partitions_def=DAYS, ins={"before": dg.AssetIn(key=key, partition_mapping=yesterday)})
    def running(before):
        return pa.table({"total": [1 + sum(row["total"] for row in before.to_pylist())]})

    for day in (MON, TUE, MON):
        dg.materialize([running], resources=resources, partition_key=str(day))
    assert rows(client, "FROM curated.running") == [(1, MON), (2, TUE)]


ON_MONDAY = {"partitions_def": DAYS, "partition": str(MON)}
TWO_WAYS = dg.MultiPartitionsDefinition({"day": DAYS, "side": dg.StaticPartitionsDefinition(["left"])})


@pytest.mark.parametrize(
    ("key", "columns", "options", "complaint"),
    [
        ("lonely", {}, {}, "needs a layer and a table"),
        ("raw/bad", {}, {"mode": "replace"}, "takes only appends"),
        ("curated/bad", {}, {"mode": "upsert"}, "Choose replace, append or merge"),
        ("curated/bad", {}, {"mode": "merge"}, '"keys" together'),
        ("curated/bad", {"partition_date": [TUE]}, ON_MONDAY, "2020-09-08, which is no partition"),
        ("curated/bad", {"partition_date": [datetime(2020, 9, 7, 1)]}, ON_MONDAY, "times of day"),
        ("curated/bad", {}, {**ON_MONDAY, "last": str(TUE)}, "needs the column"),
        ("curated/bad", {}, {"partitions_def": TWO_WAYS, "partition": f"{MON}|left"}, "two partition dimensions"),
    ],
)
def test_a_bad_asset_is_refused(produce, client, key, columns, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        produce(key, {"n": [1], **columns}, **options)
    assert rows(client, "FROM information_schema.tables WHERE table_name = 'bad'") == []


def test_an_asset_declares_the_inputs_that_it_loaded(resources, client):
    @dg.asset(key=["curated", "members"])
    def members() -> pa.Table:
        return pa.table({"id": [1]})

    @dg.asset(key=["curated", "cards"], ins={"rows": dg.AssetIn(["curated", "members"])})
    def cards(rows: pa.Table) -> pa.Table:
        return rows

    dg.materialize([members, cards], resources=resources)
    tables = [{"schema": "curated", "table": "members", "where": "false"}]
    assert client.request("POST", "erasures:preview", body={"tables": tables})["copies"] == ["curated.cards"]


def test_report_files(resources, client):
    @dg.asset(partitions_def=DAYS)
    def summary(context: dg.AssetExecutionContext, reports: ReportFiles) -> None:
        path = reports.put("sales", context.partition_key, "summary.csv", b"n\n1\n")
        context.add_output_metadata({"path": path, "again": reports.get("sales", MON, "summary.csv").decode()})

    metadata = metadata_of(dg.materialize([summary], resources=resources, partition_key=str(MON)))
    assert metadata == {"path": "reports/sales/2020-09-07/summary.csv", "again": "n\n1\n"}
    assert client.get_file(metadata["path"]) == b"n\n1\n"


def test_table_checks(resources, client):
    client.write(pa.table({"id": [1, 1, None]}), "curated.checked")
    checked = dg.asset(key=["curated", "checked"])(lambda: dg.MaterializeResult())
    after = dg.asset(name="after", deps=[checked])(lambda: dg.MaterializeResult())

    def run(*checks):
        client.request("PUT", "schemas/curated/tables/checked/checks", body={"checks": checks})
        assets = [checked, after, build_table_checks(checked.key)]
        result = dg.materialize(assets, resources=resources, raise_on_error=False)
        (evaluation,) = result.get_asset_check_evaluations()
        went_on = len(result.get_asset_materialization_events()) == 2
        return evaluation.passed, went_on, values_of(evaluation)

    assert run() == (False, True, {})
    assert run({"kind": "row_count", "min": "3"}) == (True, True, {"there are at least 3 rows": 0})
    unique = {"kind": "unique", "columns": ["id"], "warn": True}
    assert run(unique) == (False, True, {"id is unique": 2})
    assert run(unique, {"kind": "not_null", "columns": ["id"]}) == (
        False,
        False,
        {"id is unique": 2, "id is not null": 1},
    )
