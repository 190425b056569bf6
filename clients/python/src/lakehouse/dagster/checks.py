"""A table's checks, as an asset check."""

from dagster import AssetCheckResult, AssetChecksDefinition, AssetCheckSeverity, AssetKey, asset_check

from lakehouse.dagster.keys import Key, table_of
from lakehouse.dagster.resources import LakehouseResource


def build_table_checks(asset: Key) -> AssetChecksDefinition:
    """The asset check `table_checks`, which runs the checks that the asset's table has in Lakehouse.

    They are looked up when it runs, so definitions load without a lake. Its metadata has each one's count of failures.
    A blocking one that fails is an error, and stops the assets downstream; any other is a warning.
    """
    table = table_of(asset)

    @asset_check(asset=AssetKey.from_coercible(asset), blocking=True, description=f"Lakehouse's checks on {table}.")
    def table_checks(lakehouse: LakehouseResource) -> AssetCheckResult:
        client = lakehouse.get_client()
        found = next(
            (each for each in client.list_all("checks", "tables") if (each["schema"], each["table"]) == table), None
        )
        if not found:
            description = f"{table} has no checks that you may see."
            return AssetCheckResult(passed=False, severity=AssetCheckSeverity.WARN, description=description)
        counts = [(query, int(client.execute(query["sql"]).rows[0][0])) for query in found["queries"]]
        failed = [query for query, failures in counts if failures > 0]
        return AssetCheckResult(
            passed=not failed,
            severity=AssetCheckSeverity.WARN if all(query["warn"] for query in failed) else AssetCheckSeverity.ERROR,
            description=f"Not so: {'; '.join(query['description'] for query in failed)}." if failed else None,
            metadata={query["description"]: failures for query, failures in counts},
        )

    return table_checks
