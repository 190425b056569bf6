"""The client of Lakehouse, a governed SQL warehouse. `lakehouse.dagster` and `lakehouse.dlt` build on it."""

from lakehouse.client import Client, WriteMode
from lakehouse.error import LakehouseError
from lakehouse.results import Column, QueryResult, StatementResult, WriteResult
from lakehouse.session import Isolation, Session
from lakehouse.sql import Parameters, quote_name

__all__ = [
    "Client",
    "Column",
    "Isolation",
    "LakehouseError",
    "Parameters",
    "QueryResult",
    "Session",
    "StatementResult",
    "WriteMode",
    "WriteResult",
    "quote_name",
]
