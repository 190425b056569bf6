"""The steps by which dlt loads a package, and restores a pipeline."""

from collections.abc import Iterable, Mapping
from datetime import UTC
from typing import Any, Self, cast

from dlt.common.configuration.container import Container
from dlt.common.destination import DestinationCapabilitiesContext, PreparedTableSchema
from dlt.common.destination.client import JobClientBase, LoadJob, StateInfo, StorageSchemaInfo, WithStateSync
from dlt.common.destination.exceptions import DestinationTerminalException, DestinationUndefinedEntity
from dlt.common.normalizers.naming import NamingConvention
from dlt.common.schema import Schema, TSchemaTables
from dlt.common.schema.typing import TTableSchema
from dlt.common.schema.utils import get_nested_tables, get_root_table
from dlt.common.storages.load_package import LoadPackageStateInjectableContext, ParsedLoadJobFileName
from dlt.common.time import ensure_datetime_in_tz
from dlt.destinations.utils import verify_schema_merge_disposition

from lakehouse import Client
from lakehouse.dlt.configuration import LakehouseConfiguration
from lakehouse.dlt.current import RawTable, current_rows, unsupported_option
from lakehouse.dlt.job import AppendJob
from lakehouse.dlt.state import StateStore, TableLoad
from lakehouse.dlt.views import keep_views, raw_columns
from lakehouse.layout import LONGEST_UNIQUE_NAME, Layout


class Loader(JobClientBase, WithStateSync):
    def __init__(
        self, schema: Schema, config: LakehouseConfiguration, capabilities: DestinationCapabilitiesContext
    ) -> None:
        super().__init__(schema, config, capabilities)
        self._client = Client(config.credentials.url, config.credentials.token, project=config.credentials.project)
        self._layer = config.layer
        self._views = config.views
        self._store = StateStore(self._client, config.state_schema)

    def initialize_storage(self, truncate_tables: Iterable[str] | None = None) -> None:
        """Nothing is ever truncated: raw is append-only."""
        layout = Layout.of(self._client)
        if layout.is_raw(self._views):
            raise DestinationTerminalException(f'"{self._views}" is a raw layer. Name another view_schema.')
        if not layout.is_raw(self._layer):
            raise DestinationTerminalException(
                f'"{self._layer}" is not a raw layer of the project. Leave dataset_name and dev_mode out, or name one.'
            )
        self._store.create()

    def is_storage_initialized(self) -> bool:
        return self._store.exists()

    def drop_storage(self) -> None:
        raise DestinationTerminalException(f'The layer "{self._layer}" is append-only. Its owner can drop its tables.')

    def should_truncate_table_before_load(self, table_name: str) -> bool:
        return False

    def verify_schema(
        self, only_tables: Iterable[str] | None = None, new_jobs: Iterable[ParsedLoadJobFileName] | None = None
    ) -> list[PreparedTableSchema]:
        """Refuses a merge whose outcome no view could give, before any of its rows are loaded."""
        tables = super().verify_schema(only_tables or (), new_jobs or ())
        for problem in verify_schema_merge_disposition(self.schema, tables, self.capabilities):
            raise problem
        for table in tables:
            if table["write_disposition"] == "merge" and (option := unsupported_option(cast(TTableSchema, table))):
                raise DestinationTerminalException(
                    f'The merge of "{table["name"]}" has {option}, which a view of raw can\'t follow. Leave it out.'
                )
        return tables

    def update_stored_schema(
        self,
        only_tables: Iterable[str] | None = None,
        expected_update: TSchemaTables | None = None,
        force: bool = False,
    ) -> TSchemaTables | None:
        """Only records the schema. The gate creates tables and adds columns as their rows come."""
        super().update_stored_schema()
        newest = self._store.newest_schema(name=self.schema.name)
        if not newest or newest.version_hash != self.schema.stored_version_hash:
            self._store.add_schema(self.schema)
        return expected_update

    def create_load_job(
        self, table: PreparedTableSchema, file_path: str, load_id: str, restore: bool = False
    ) -> LoadJob:
        return AppendJob(file_path, self._client, self._table_for(str(table["name"])))

    def complete_load(self, load_id: str) -> None:
        """The last statement shows the whole load in all its views at once."""
        package = Container()[LoadPackageStateInjectableContext]
        jobs = package.storage.get_load_package_jobs(load_id)
        names = {job.table_name for job in jobs["completed_jobs"]} - {self.schema.state_table_name}
        roots = {str(get_root_table(self.schema.tables, name)["name"]) for name in names}
        if roots:
            keep_views(self._client, self._views, self._view_queries(roots))
        self._store.add_load(load_id, self.schema.name, sorted(map(self._table_for, names)))

        state = package.state
        emptied = {
            str(table["name"]) for table in [*state.get("dropped_tables", []), *state.get("truncated_tables", [])]
        }
        loads = []
        for name in sorted(roots | emptied):
            hints: Mapping[str, Any] = self.prepare_load_table(name) if name in roots else {}
            boundary = ensure_datetime_in_tz(hints.get("x-boundary-timestamp") or state["created_at"], UTC)
            disposition = hints.get("write_disposition", "append")
            loads.append(TableLoad(self._table_for(name), disposition, name in emptied, boundary))
        if loads:
            self._store.add_table_loads(load_id, loads)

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

    def _view_queries(self, roots: Iterable[str]) -> dict[str, str]:
        """By the view's name, for those tables and their nested ones."""
        names = [str(table["name"]) for root in sorted(roots) for table in get_nested_tables(self.schema.tables, root)]
        columns = raw_columns(self._client, self._layer, list(map(self._table_for, names)))
        merged = self._store.merged_tables()
        paths: dict[str | None, list[RawTable]] = {None: []}
        queries = {}
        for name in names:
            raw, hints = self._table_for(name), cast(TTableSchema, self.prepare_load_table(name))
            if raw not in columns or hints.get("parent") not in paths:
                continue
            path = paths[name] = [*paths[hints.get("parent")], RawTable(raw, hints, columns[raw])]
            root = path[0]
            merges = root.hints["write_disposition"] == "merge" or root.name in merged
            strategy = str(root.hints.get("x-merge-strategy", "delete-insert")) if merges else None
            queries[raw.partition(".")[2]] = current_rows(path, strategy, self._store.table_loads)
        return queries

    def _table_for(self, name: str) -> str:
        """A long name is shortened to what every layout allows, so that it stays the same if the layout changes."""
        if name == self.schema.state_table_name:
            return self._store.states_table
        full = f"{self.schema.name}__{name}"
        return f"{self._layer}.{NamingConvention.shorten_identifier(full, full, LONGEST_UNIQUE_NAME)}".lower()
