"""Has dbt look for `duckdb__` macros after `lakehouse__` ones, and before the defaults."""

from dbt.adapters.factory import FACTORY


def inherit_duckdb_macros() -> None:
    """dbt's own way is to depend on dbt-duckdb, whose macros for files and catalogs would then replace the defaults."""
    type_names = FACTORY.get_adapter_type_names

    def with_duckdb(name: str | None) -> list[str]:
        return [*type_names(name), "duckdb"] if name == "lakehouse" else type_names(name)

    FACTORY.get_adapter_type_names = with_duckdb  # type: ignore[method-assign]
