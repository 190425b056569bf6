"""The schemas that the destination makes for itself."""

from lakehouse import Client, quote_name


def ensure_schema(client: Client, schema: str) -> None:
    """Takes the grant to create schemas only if nobody has made this one yet."""
    if not client.execute("FROM information_schema.schemata WHERE schema_name = ?", [schema]).rows:
        client.execute(f"CREATE SCHEMA IF NOT EXISTS {quote_name(schema)}")
