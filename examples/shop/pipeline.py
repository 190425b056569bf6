"""The shop's assets: dlt fills raw, and dbt builds the rest."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import dagster
import dlt

from lakehouse.dlt import LakehouseDestination

HERE = Path(__file__).parent


@dlt.resource(write_disposition="append")
def orders() -> Iterator[dict[str, object]]:
    with (HERE / "orders.jsonl").open() as lines:
        yield from map(json.loads, lines)


@dlt.source
def shop() -> dlt.sources.DltResource:
    return orders().apply_hints(incremental=dlt.sources.incremental("updated_at"))


@dagster.asset(key=["raw", "shop__orders"], kinds={"dlt"})
def load() -> None:
    dlt.pipeline("shop", destination=LakehouseDestination({"project": "shop"})).run(shop())


staged = dagster.AssetSpec(["staging", "stg_shop__orders"], deps=[load], kinds={"dbt"})
managers = dagster.AssetSpec(["marts", "managers"], kinds={"dbt"})
revenue = dagster.AssetSpec(["marts", "revenue"], deps=[staged, managers], kinds={"dbt"})


@dagster.multi_asset(specs=[staged, managers, revenue])
def transform() -> Iterator[dagster.MaterializeResult]:
    subprocess.run(["dbt", "build"], cwd=HERE / "dbt", check=True)
    for spec in (staged, managers, revenue):
        yield dagster.MaterializeResult(asset_key=spec.key)


definitions = dagster.Definitions(assets=[load, transform], executor=dagster.in_process_executor)
