"""The steps by which dlt loads a package, and restores a pipeline."""

from collections.abc import Iterable
from typing import Self

from dlt.common.configuration.container import Container
from dlt.common.destination import DestinationCapabilitiesContext, PreparedTableSchema
from dlt.common.destination.client import JobClientBase, LoadJob, StateInfo, StorageSchemaInfo, WithStateSync
from dlt.common.destination.exceptions import DestinationTerminalException, DestinationUndefinedEntity
from dlt.common.destination.utils import resolve_merge_strategy
from dlt.common.normalizers.naming import NamingConvention
from dlt.common.schema import Schema, TSchemaTables
from dlt.common.storages.load_package import LoadPackageStateInjectableContext

from lakehouse import Client
from lakehouse.dlt.configuration import LakehouseConfiguration
from lakehouse.dlt.job import AppendJob
from lakehouse.dlt.state import StateStore
from lakehouse.layout import LONGEST_UNIQUE_NAME, Layout


class Loader(JobClientBase, WithStateSync):
    def __init__(
        self, schema: Schema, config: LakehouseConfiguration, capabilities: DestinationCapabilitiesContext
    ) -> None:
        super().__init__(schema, config, capabilities)
        self._client = Client(config.credentials.url, config.credentials.token, project=config.credentials.project)
        self._layer = config.layer
        self._store = StateStore(self._client, config.state_schema)

    def initialize_storage(self, truncate_tables: Iterable[str] | None = None) -> None:
        """Nothing is ever truncated: raw is append-only."""
        if not Layout.of(self._client).is_raw(self._layer):
            raise DestinationTerminalException(
                f'"{self._layer}" is not a raw layer of the project. Leave dataset_name and dev_mode out, or name one.'
            )
        if not self._store.exists():
            self._store.create()

    def is_storage_initialized(self) -> bool:
        return self._store.exists()

    def drop_storage(self) -> None:
        raise DestinationTerminalException(f'The layer "{self._layer}" is append-only. Its owner can drop its tables.')

    def should_truncate_table_before_load(self, table_name: str) -> bool:
        return False

    def update_stored_schema(
        self,
        only_tables: Iterable[str] | None = None,
        expected_update: TSchemaTables | None = None,
        force: bool = False,
    ) -> TSchemaTables | None:
        """Only records the schema. The gate creates tables and adds columns as their rows come."""
        super().update_stored_schema()
        for table in self.schema.data_tables():
            resolve_merge_strategy(self.schema.tables, table, self.capabilities)
        newest = self._store.newest_schema(name=self.schema.name)
        if not newest or newest.version_hash != self.schema.stored_version_hash:
            self._store.add_schema(self.schema)
        return expected_update

    def create_load_job(
        self, table: PreparedTableSchema, file_path: str, load_id: str, restore: bool = False
    ) -> LoadJob:
        return AppendJob(file_path, self._client, self._table_for(str(table["name"])))

    def complete_load(self, load_id: str) -> None:
        jobs = Container()[LoadPackageStateInjectableContext].storage.get_load_package_jobs(load_id)
        names = {job.table_name for job in jobs["completed_jobs"]} - {self.schema.state_table_name}
        self._store.add_load(load_id, self.schema.name, sorted(map(self._table_for, names)))

    def get_stored_state(self, pipeline_name: str) -> StateInfo | None:
        if not self._store.exists():
            raise DestinationUndefinedEntity("No pipeline's state is kept in this project yet.")
        return self._store.newest_state(pipeline_name)

    def get_stored_schema(self, schema_name: str | None = None) -> StorageSchemaInfo | None:
        return self._store.newest_schema(name=schema_name) if self._store.exists() else None

    def get_stored_schema_by_hash(self, version_hash: str) -> StorageSchemaInfo | None:  # type: ignore[override]
        return self._store.newest_schema(version_hash=version_hash) if self._store.exists() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """The client holds nothing open."""

    def _table_for(self, name: str) -> str:
        """A long name is shortened to what every layout allows, so that it stays the same if the layout changes."""
        if name == self.schema.state_table_name:
            return self._store.states_table
        full = f"{self.schema.name}__{name}"
        return f"{self._layer}.{NamingConvention.shorten_identifier(full, full, LONGEST_UNIQUE_NAME)}".lower()
