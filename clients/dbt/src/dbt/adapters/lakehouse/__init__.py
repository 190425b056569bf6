"""The dbt adapter of Lakehouse. dbt finds it by a profile's `type: lakehouse`."""

from dbt.adapters.base import AdapterPlugin

from dbt.adapters.lakehouse.adapter import LakehouseAdapter
from dbt.adapters.lakehouse.connections import LakehouseCredentials
from dbt.adapters.lakehouse.dispatch import inherit_duckdb_macros
from dbt.include.lakehouse import PACKAGE_PATH

inherit_duckdb_macros()

Plugin = AdapterPlugin(
    adapter=LakehouseAdapter,  # type: ignore[arg-type]  # dbt's own base class doesn't fit its protocol.
    credentials=LakehouseCredentials,
    include_path=PACKAGE_PATH,
)
