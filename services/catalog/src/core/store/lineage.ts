/** Which tables were read by the commits that wrote each table. */

import type { Queryable } from "@lakehouse/database";
import type { Commit } from "@lakehouse/ducklake";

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

/** Keeps what a commit's statements read, which their plans' audit records say. Its version must be in the log. */
export async function appendLineage(
  transaction: Queryable,
  project: string,
  { id, statements }: Commit,
): Promise<void> {
  if (statements.length === 0) return;
  await transaction.query(
    String.raw`WITH reads AS (
       SELECT r.*, source FROM catalog.audit_records r, unnest(tables_read || tables_behind) source
       WHERE statement_id = ANY($3)
     ), lineage AS (
       INSERT INTO catalog.table_lineage
       SELECT s.id, table_id, table_name, source, source = ANY(tables_read)
       FROM reads, unnest(tables_written) written
       JOIN catalog.schemas s ON s.project = $1 AND s.name = split_part(written, '.', 1)
       JOIN catalog.table_versions ON (schema_id, table_name, snapshot_id) = (s.id, substr(written, length(s.name) + 2), $2)
       ON CONFLICT DO NOTHING
     )
     INSERT INTO catalog.row_flows
     SELECT $1, source, written, min(time), max(time) FROM reads, unnest(tables_written) written
     WHERE action <> 'lakehouse.statement.erasure' AND sql !~* '^\s*delete\s' GROUP BY source, written
     ON CONFLICT (project, source, target) DO UPDATE SET last_time = greatest(row_flows.last_time, excluded.last_time)`,
    [project, id, statements.map((statement) => statement.id)],
  );
}
