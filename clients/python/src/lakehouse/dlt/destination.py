"""What dlt is told about Lakehouse."""

from collections.abc import Mapping
from typing import Any

from dlt.common.destination import Destination, DestinationCapabilitiesContext
from dlt.common.destination.configuration import ParquetFormatConfiguration

from lakehouse.dlt.configuration import LakehouseConfiguration
from lakehouse.dlt.loader import Loader


class LakehouseDestination(Destination[LakehouseConfiguration, Loader]):
    """Appends each resource to `raw.<source>__<resource>`, whatever its write disposition.

    A view of the same name in `view_schema`, by default `raw_current`, has the rows that the disposition leaves.
    `credentials` has `url`, `token` and `project`; the first two default to `LAKEHOUSE_URL` and `LAKEHOUSE_TOKEN`.
    `state_schema`, by default `dlt`, is where pipelines' state is kept. A pipeline's `dataset_name` names a raw
    layer other than `raw`.
    """

    def __init__(
        self,
        credentials: Mapping[str, str] | None = None,
        state_schema: str | None = None,
        view_schema: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(credentials=credentials, state_schema=state_schema, view_schema=view_schema, **options)

    @property
    def spec(self) -> type[LakehouseConfiguration]:
        return LakehouseConfiguration

    @property
    def client_class(self) -> type[Loader]:
        return Loader

    def resolve_destination_name(self, destination_name: str | None) -> str:
        return destination_name or "lakehouse"

    def _raw_capabilities(self) -> DestinationCapabilitiesContext:
        capabilities = DestinationCapabilitiesContext.generic_capabilities("parquet")
        capabilities.supported_loader_file_formats = ["parquet"]
        capabilities.parquet_format = ParquetFormatConfiguration(version="2.6")
        capabilities.max_timestamp_precision = 9
        capabilities.wei_precision = (38, 0)
        capabilities.supports_nested_types = True
        capabilities.has_case_sensitive_identifiers = False
        capabilities.supports_transactions = capabilities.supports_ddl_transactions = False
        capabilities.supported_merge_strategies = ["delete-insert", "upsert", "scd2"]
        # Writers of one table take turns anyway.
        capabilities.loader_parallelism_strategy = "table-sequential"
        capabilities.max_parallel_load_jobs = 4
        return capabilities
