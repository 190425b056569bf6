"""Dagster's assets as tables: `[raw, sales, orders]` is `raw.sales_orders`."""

from lakehouse.dagster.checks import build_table_checks
from lakehouse.dagster.io_manager import LakehouseIOManager
from lakehouse.dagster.keys import assert_layout, table_of
from lakehouse.dagster.resources import LakehouseResource, ReportFiles
from lakehouse.dagster.sensor import build_load_sensor

__all__ = [
    "LakehouseIOManager",
    "LakehouseResource",
    "ReportFiles",
    "assert_layout",
    "build_load_sensor",
    "build_table_checks",
    "table_of",
]
