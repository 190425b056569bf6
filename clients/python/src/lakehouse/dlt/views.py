"""Keeps a view of each raw table's current rows, under the table's name in a schema outside raw."""

from collections.abc import Mapping

from dlt.common import logger

from lakehouse import Client, LakehouseError, quote_name
from lakehouse.dlt.schemas import ensure_schema


def raw_columns(client: Client, layer: str, tables: list[str]) -> dict[str, dict[str, str]]:
    """Each `schema.table`'s quoted columns by their names, and by those that the gate changed and kept as comments."""
    listed = client.query(
        """SELECT table_schema || '.' || table_name AS name, column_name, column_comment FROM information_schema.columns
        WHERE table_schema = ? AND list_contains(?::VARCHAR[], name)""",
        [layer, tables],
    )
    found: dict[str, dict[str, str]] = {}
    for table, column, comment in (row.values() for row in listed.to_arrow().to_pylist()):
        columns = found.setdefault(table, {})
        columns[column] = quote_name(column)
        if comment:
            columns.setdefault(comment, quote_name(column))
    return found


def keep_views(client: Client, schema: str, queries: Mapping[str, str]) -> None:
    """Replaces only those that differ. A loader that may write only to raw still loads."""
    try:
        ensure_schema(client, schema)
        sql = "SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = ?"
        present = dict(client.execute(sql, [schema]).rows)
        for name, query in queries.items():
            if present.get(name) != query:
                client.execute(f"CREATE OR REPLACE VIEW {quote_name(schema, name)} AS {query}")
    except LakehouseError as error:
        if error.reason not in ("PERMISSION_DENIED", "SCHEMA_NOT_FOUND"):
            raise
        logger.warning(f'The rows are in raw, but their views in "{schema}" are not kept. {error}')
