"""A dlt destination that loads `raw.<source>__<entity>`."""

from lakehouse.dlt.destination import LakehouseDestination

__all__ = ["LakehouseDestination"]
