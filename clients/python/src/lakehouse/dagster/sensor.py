"""Tells Dagster of loads that it didn't make itself."""

from typing import Any

from dagster import (
    AssetKey,
    AssetMaterialization,
    RunRequest,
    SensorDefinition,
    SensorEvaluationContext,
    SensorResult,
    sensor,
)

from lakehouse.dagster.keys import Key, table_of
from lakehouse.dagster.resources import LakehouseResource


def build_load_sensor(asset: Key, **options: Any) -> SensorDefinition:
    """Follows the loads into an asset's table, from the sensor's first tick on. `options` are those of `@sensor`.

    Given a `job` or a `target`, it requests one run for each load. Otherwise it records each load as a
    materialization of the asset, for automation conditions to act on.
    """
    table = table_of(asset)
    starts_runs = any(options.get(name) is not None for name in ("job", "job_name", "target", "asset_selection"))

    @sensor(**{"name": f"{table.schema}_{table.name}_loads", **options})
    def follow(context: SensorEvaluationContext, lakehouse: LakehouseResource) -> SensorResult:
        client = lakehouse.get_client()
        wanted = {"project": client.project, "table": str(table), "types": "lakehouse.drop.loaded", "pageSize": 1000}
        cursor, more = context.cursor or "now", True
        loads: list[dict[str, Any]] = []
        while more and not loads:
            page = client.request("GET", "/v1/events", query={**wanted, "after": cursor})
            loads, cursor, more = [event["data"] for event in page["events"]], page["cursor"], page["more"]
        if starts_runs:
            return SensorResult(run_requests=[_run_for(load) for load in loads], cursor=cursor)
        return SensorResult(asset_events=[_materialization(asset, load) for load in loads], cursor=cursor)

    return follow


def _run_for(load: dict[str, Any]) -> RunRequest:
    return RunRequest(load["loadId"], tags={"lakehouse/load_id": load["loadId"], "lakehouse/table": load["table"]})


def _materialization(asset: Key, load: dict[str, Any]) -> AssetMaterialization:
    # Protobuf's JSON leaves out a zero.
    numbers = {"rows": int(load.get("rowCount", 0)), "snapshot": int(load.get("snapshotId", 0))}
    return AssetMaterialization(AssetKey.from_coercible(asset), metadata={"load_id": load["loadId"], **numbers})
