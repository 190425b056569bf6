import { escapeIdentifier, escapeLiteral, type Queryable } from "@lakehouse/database";

/** What an engine connects to Postgres as. */
export interface Role {
  name: string;
  password: string;
}

export async function createRole(transaction: Queryable, { name, password }: Role): Promise<void> {
  const quoted = escapeIdentifier(name);
  // DuckDB can't interrupt a query on the catalog, and keeps a transaction open there for as long as a statement runs.
  await transaction.query(`CREATE ROLE ${quoted} LOGIN PASSWORD ${escapeLiteral(password)};
    ALTER ROLE ${quoted} SET statement_timeout = '2min';
    ALTER ROLE ${quoted} SET idle_in_transaction_session_timeout = 0`);
}
