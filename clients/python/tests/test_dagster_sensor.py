"""The sensor, on real loads."""

import time

import dagster as dg
import pyarrow as pa
import pytest

from lakehouse.dagster import LakehouseResource, build_load_sensor


@pytest.fixture
def follow(lake, client):
    """Gives a sensor's first tick, and then a way to tick until it has reported so many things."""
    resources = {"lakehouse": LakehouseResource(url=lake.url, token=lake.admin_token, project=client.project)}

    def start(sensor):
        cursor = None

        def tick():
            nonlocal cursor
            with dg.build_sensor_context(cursor=cursor, resources=resources) as context:
                result = sensor.evaluate_tick(context)
            cursor = result.cursor
            return [*(result.run_requests or []), *result.asset_events]

        def collect(count):
            found, deadline = tick(), time.monotonic() + 60
            while len(found) < count and time.monotonic() < deadline:
                time.sleep(0.1)
                found += tick()
            return found

        assert tick() == []
        return collect

    return start


def test_each_load_requests_one_run(follow, client):
    collect = follow(build_load_sensor(["raw", "shop", "orders"], job=dg.define_asset_job("rebuild")))
    frame = pa.table({"n": [1]})
    client.write(frame, "raw.other")
    loads = [client.write(frame, "raw.shop_orders").statement_id for _ in range(2)]
    assert [(run.run_key, run.tags["lakehouse/load_id"]) for run in collect(2)] == [(load, load) for load in loads]
    later = client.write(frame, "raw.shop_orders").statement_id
    assert [run.run_key for run in collect(1)] == [later]


def test_without_a_job_a_load_is_a_materialization(follow, client):
    collect = follow(build_load_sensor(["raw", "visits"]))
    load = client.write(pa.table({"n": [1, 2]}), "raw.visits")
    (event,) = collect(1)
    assert event.asset_key == dg.AssetKey(["raw", "visits"])
    metadata = {name: entry.value for name, entry in event.metadata.items()}
    assert metadata == {"load_id": load.statement_id, "rows": 2, "snapshot": load.snapshot_id}
