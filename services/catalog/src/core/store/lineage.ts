/** Which tables were read by the commits that wrote each table. A trigger on the log of versions records it. */

import type { Queryable } from "@lakehouse/database";
import type { RelationShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";

export interface Derivation {
  tableId: number;
  /** As `schema.table`, like `reads`. */
  name: string;
  reads: string[];
}

/** With `named`, it leaves out what was read behind a view or a policy, which a caller may not learn of. */
export function readLineage(
  database: Queryable,
  project: string,
  reads: "all" | "named" = "all",
): Promise<Derivation[]> {
  return database.query<Derivation>(
    `SELECT table_id AS "tableId", name || '.' || table_name AS name, array_agg(DISTINCT source) AS reads
     FROM catalog.table_lineage JOIN catalog.schemas ON id = schema_id
     WHERE project = $1 AND (named OR $2) GROUP BY 1, 2`,
    [project, reads === "all"],
  );
}

/** For a statement of a transaction. The log of versions knows its table only by the name that it has in the end. */
export async function noteReads(transaction: Queryable, project: string, table: RelationShape, statementId?: string) {
  await transaction.query(
    `INSERT INTO catalog.table_lineage SELECT s.id, $3, $4, source, source = ANY(tables_read)
     FROM catalog.schemas s, catalog.audit_records, unnest(tables_read || tables_behind) source
     WHERE s.project = $1 AND $2 = ANY(lake_ids) AND statement_id = $5 ON CONFLICT DO NOTHING`,
    [project, table.schema.id, table.id, foldName(table.name), statementId],
  );
}
