/** Reads the ledger's record of commits. */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";

/** The Postgres schema of a project's DuckLake tables. */
export function metadataSchemaName(project: string): string {
  return `project_${project}`;
}

/** The same, quoted for SQL. */
export function metadataSchema(project: string): string {
  return escapeIdentifier(metadataSchemaName(project));
}

export interface Snapshot {
  id: number;
  /** The newest snapshot, up to this one, that changed a shape. Snapshots that share it have the same tables. */
  shapeId: number;
}

/** A statement as recorded in its commit's note. */
export interface CommittedStatement {
  id: string;
  attempt: number;
  rowCount: number;
  key?: string;
  fingerprint?: string;
  /** It moved rows between files, and changed none. */
  upkeep?: boolean;
  /** The ids of the tables whose lineage it changed, or perhaps their rules. Such a statement commits alone. */
  derives?: number | number[];
  /** For a COMMIT: what was added to each id that the transaction's branch gave out. */
  idShift?: number;
}

export interface Commit extends Snapshot {
  /** ISO 8601, to the microsecond. */
  time: string;
  /** DuckLake's own list, such as `inserted_into_table:4,deleted_from_table:4`. */
  changes: string;
  /** Empty for a commit that Lakehouse didn't make. */
  statements: CommittedStatement[];
}

const snapshots = `SELECT snapshot_id AS id, shape_id AS "shapeId" FROM ledger.commits WHERE project = $1`;

/** A project that nothing has used yet is at snapshot 0, like one that is set up and empty. */
export async function newestSnapshot(ledger: Queryable, project: string): Promise<Snapshot> {
  const [newest] = await ledger.query<Snapshot>(`${snapshots} ORDER BY snapshot_id DESC LIMIT 1`, [project]);
  return newest ?? { id: 0, shapeId: 0 };
}

export async function snapshotById(ledger: Queryable, project: string, id: number): Promise<Snapshot | undefined> {
  return (await ledger.query<Snapshot>(`${snapshots} AND snapshot_id = $2`, [project, id]))[0];
}

/** That snapshot or, if it has expired, the next one that is kept. */
export async function snapshotFrom(ledger: Queryable, project: string, id: number): Promise<Snapshot | undefined> {
  const text = `${snapshots} AND snapshot_id >= $2 ORDER BY snapshot_id LIMIT 1`;
  return (await ledger.query<Snapshot>(text, [project, id]))[0];
}

export async function snapshotBefore(ledger: Queryable, project: string, id: number): Promise<number> {
  const text = `${snapshots} AND snapshot_id < $2 ORDER BY snapshot_id DESC LIMIT 1`;
  return (await ledger.query<Snapshot>(text, [project, id]))[0]?.id ?? 0;
}

/** The snapshot that was the newest at a time, given in microseconds since 1970. */
export async function snapshotAtTime(
  ledger: Queryable,
  project: string,
  micros: string,
): Promise<Snapshot | undefined> {
  const time = "timestamptz 'epoch' + least(greatest($2::numeric, 0), 2 ^ 53) * interval '1 microsecond'";
  const text = `${snapshots} AND committed_at <= ${time} ORDER BY committed_at DESC, snapshot_id DESC LIMIT 1`;
  return (await ledger.query<Snapshot>(text, [project, micros]))[0];
}

export function commitsAfter(ledger: Queryable, project: string, id: number, limit: number): Promise<Commit[]> {
  return ledger.query<Commit>(
    `SELECT snapshot_id AS id, shape_id AS "shapeId", to_json(committed_at) AS time, changes, statements
     FROM ledger.commits WHERE project = $1 AND snapshot_id > $2 ORDER BY snapshot_id LIMIT $3`,
    [project, id, limit],
  );
}

/**
 * The schemas, tables and views whose shape or lineage changed after `from`, up to `to`. For a schema, `table` is empty. Undefined
 * if one of those commits is not known, as when a failover has lost it.
 */
export async function reshapedBetween(
  ledger: Queryable,
  project: string,
  from: number,
  to: number,
): Promise<{ schema: string; table: string }[] | undefined> {
  if (to < from) return undefined;
  if (from === to || ((await snapshotById(ledger, project, to))?.shapeId ?? to) <= from) return [];
  const count = "SELECT count(*) FROM ledger.commits WHERE project = $1 AND snapshot_id BETWEEN $2 AND $3";
  if ((await ledger.query<{ count: number }>(count, [project, from, to]))[0]?.count !== to - from + 1) return undefined;
  const lake = metadataSchema(project);
  const changed = (of: string): string =>
    `(${of}.begin_snapshot BETWEEN $2 AND $3 OR ${of}.end_snapshot BETWEEN $2 AND $3)`;
  return ledger.query(
    `SELECT lower(schema_name) AS schema, '' AS table FROM ${lake}.ducklake_schema s WHERE ${changed("s")}
     UNION SELECT lower(schema_name), lower(view_name)
     FROM ${lake}.ducklake_view v JOIN ${lake}.ducklake_schema USING (schema_id) WHERE ${changed("v")}
     UNION SELECT lower(schema_name), lower(table_name)
     FROM ${lake}.ducklake_table t JOIN ${lake}.ducklake_schema USING (schema_id)
     WHERE ${changed("t")} OR (t.end_snapshot IS NULL AND table_id IN (
       SELECT table_id FROM ${lake}.ducklake_column c WHERE ${changed("c")}
       UNION SELECT object_id FROM ${lake}.ducklake_tag k WHERE key = 'constraints' AND ${changed("k")}
       UNION SELECT table_id FROM ledger.token_tables WHERE project = $1 AND snapshot_id BETWEEN $2 AND $3
       UNION SELECT jsonb_path_query(statements, '$[0].derives[*]')::bigint FROM ledger.commits
       WHERE project = $1 AND snapshot_id BETWEEN $2 AND $3))`,
    [project, from + 1, to],
  );
}
