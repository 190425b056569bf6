/** Reads what is still known of a project's earlier writes. */
import type { Queryable } from "@lakehouse/database";
import { withWholeText } from "../../core/audit/large-texts.ts";
import type { Operation } from "../../core/store/differences.ts";

/** One table's part in a commit. */
export interface PastWrite {
  schemaId: number;
  tableId: number;
  table: string;
  snapshotId: number;
  time: Date;
  operation: Operation;
  statementIds: string[];
  /** The name that it had before, for a rename. */
  formerName: string | null;
}

export interface PastStatement {
  action: string;
  sql: string;
  time: Date;
  principalId: string;
  details: { restoredVersion?: number; empties?: boolean };
  /** As `schema.table`. `behind` were read by a policy, or with a view owner's rights. */
  read: string[];
  behind: string[];
}

const commitsInBatch = 200;
const versions = "(TABLE catalog.table_versions UNION ALL TABLE catalog.unlogged_versions)";

/** The log keeps the versions that named a table, and drops old writes. Of a statement that was repeated, the last is enough. */
export async function findUnlogged(database: Queryable, project: string): Promise<void> {
  await database.query(
    `INSERT INTO catalog.unlogged_versions
     SELECT DISTINCT ON (table_id, md5(sql), text_id) s.id, table_name, table_id, o.snapshot_id, r.time, 'update', ARRAY[statement_id]
     FROM catalog.audit_records r JOIN catalog.statement_outcomes o USING (statement_id)
       JOIN catalog.schemas s ON s.project = r.project AND s.name = split_part(tables_written[1], '.', 1),
       LATERAL (SELECT table_name, table_id FROM catalog.table_versions
         WHERE schema_id = s.id AND table_name = substr(tables_written[1], length(s.name) + 2) AND snapshot_id < o.snapshot_id
         ORDER BY snapshot_id DESC LIMIT 1) named
     WHERE r.project = $1 AND state = 'succeeded' AND action IN ('lakehouse.statement.write', 'lakehouse.statement.refresh')
       AND (tables_read || tables_behind <> '{}' OR details ? 'empties') AND NOT details @> '{"skipped": true}' AND row_count > 0
       AND NOT EXISTS (SELECT FROM catalog.table_versions
         WHERE (schema_id, table_name, snapshot_id) = (s.id, named.table_name, o.snapshot_id))
     ORDER BY table_id, md5(sql), text_id, o.snapshot_id DESC ON CONFLICT DO NOTHING`,
    [project],
  );
}

/** Those of the next commits that can bear on lineage. Rows that go into a table which never read another can't. */
export function writesAfter(database: Queryable, project: string, after: number, until: number): Promise<PastWrite[]> {
  return database.query<PastWrite>(
    `SELECT schema_id AS "schemaId", table_id AS "tableId", table_name AS table, snapshot_id AS "snapshotId", time,
       operation, statement_ids AS "statementIds",
       (SELECT table_name FROM catalog.table_versions e WHERE v.operation = 'rename' AND e.snapshot_id < v.snapshot_id
          AND (e.schema_id, e.table_id) = (v.schema_id, v.table_id) ORDER BY e.snapshot_id DESC LIMIT 1) AS "formerName"
     FROM ${versions} v
     WHERE schema_id IN (SELECT id FROM catalog.schemas WHERE project = $1) AND snapshot_id > $2 AND snapshot_id <= $3
       AND operation NOT IN ('compact', 'revert') AND (operation NOT IN ('insert', 'update', 'delete') OR EXISTS (
         SELECT FROM catalog.table_lineage l WHERE (l.schema_id, l.table_id) = (v.schema_id, v.table_id)))
     ORDER BY snapshot_id FETCH FIRST ${commitsInBatch} ROWS WITH TIES`,
    [project, after, until],
  );
}

/** Undefined if the trail no longer has it. Only appends of constants share a commit, so the first stands for all. */
export async function statementOf(database: Queryable, write: PastWrite): Promise<PastStatement | undefined> {
  const [record] = await database.query<PastStatement & { gzip: Buffer | null }>(
    `SELECT action, sql, time, principal_id AS "principalId", details, tables_read AS read, tables_behind AS behind,
       (SELECT gzip FROM catalog.large_texts WHERE id = text_id) AS gzip
     FROM catalog.audit_records WHERE statement_id = $1 ORDER BY attempt DESC LIMIT 1`,
    [write.statementIds[0]],
  );
  return record && withWholeText(record);
}

/** What the table was built from by statements that are gone. If this write is one, it may have read any source. */
export async function lostSources(
  database: Queryable,
  { schemaId, tableId }: PastWrite,
  isGone: boolean,
): Promise<string[]> {
  const rows = await database.query<{ source: string }>(
    `SELECT source FROM catalog.table_lineage WHERE (schema_id, table_id) = ($1, $2)
     EXCEPT SELECT unnest(tables_read || tables_behind) FROM ${versions} v
       JOIN catalog.audit_records ON statement_id = ANY(statement_ids) WHERE (schema_id, table_id) = ($1, $2) AND NOT $3`,
    [schemaId, tableId, isGone],
  );
  return rows.map(({ source }) => source);
}

/** What any table of this name had been built from by the time of a write, also before it got the name. */
export async function sourcesOfName(database: Queryable, project: string, name: string, by: Date): Promise<string[]> {
  const rows = await database.query<{ source: string }>(
    `SELECT source FROM catalog.row_flows WHERE project = $1 AND target = $2 AND first_time <= $3
     UNION SELECT source FROM catalog.table_lineage JOIN catalog.table_versions v USING (schema_id, table_id)
       JOIN catalog.schemas s ON s.id = schema_id
     WHERE project = $1 AND s.name = split_part($2, '.', 1) AND v.table_name = substr($2, strpos($2, '.') + 1)
       AND operation IN ('create', 'replace', 'rename') AND time <= $3`,
    [project, name, by],
  );
  return rows.map(({ source }) => source);
}
