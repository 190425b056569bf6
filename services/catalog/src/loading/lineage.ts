/** Which tables were read by the commits that wrote each table, as far back as the audit trail goes. */
import type { Queryable } from "@lakehouse/database/database";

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
    `SELECT v.table_id AS "tableId", s.name || '.' || v.table_name AS name, array_agg(DISTINCT read) AS reads
     FROM catalog.table_versions v JOIN catalog.schemas s ON s.id = v.schema_id
     JOIN catalog.audit_records r ON r.statement_id = ANY(v.statement_ids),
       unnest(r.tables_read || CASE WHEN $2 THEN r.tables_behind END) read
     WHERE s.project = $1 GROUP BY 1, 2`,
    [project, reads === "all"],
  );
}
