/** Which tables were read by the commits that wrote each table. A trigger on the log of versions records it. */

import type { Queryable } from "@lakehouse/database";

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
