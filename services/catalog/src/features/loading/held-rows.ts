/**
 * Tells from the log of versions whether a load's file would be a duplicate. In doubt it is one: a retry overrides that,
 * while nothing takes back rows that were loaded twice, or that an erasure had removed.
 */

import type { Queryable } from "@lakehouse/database";
import { tableSizes } from "@lakehouse/ducklake";
import type { HoldsLoadRequest } from "@lakehouse/proto/internal";
import { WriteMode } from "@lakehouse/proto/v1";
import type { SchemaRules } from "../../core/governance/state.ts";
import { placeIn } from "../../core/guard/resolve.ts";
import { digest } from "../../core/lineage/lineage.ts";
import { type Catalog, currentContext } from "../../core/service/index.ts";
import type { Operation } from "../../core/store/differences.ts";

interface Version {
  version: number;
  operation: Operation;
  /** It is of another table than the one that was loaded. */
  foreign: boolean;
  /** Its statement read a table of this name, or its lineage had one. A rename drops that from the lineage. */
  fromItself: boolean;
  /** Its audit record has expired, or it is a restore whose record doesn't name the version. */
  obscure: boolean;
  /** How many rows the table has gained since. Null unless all later changes are counted inserts and deletes. */
  gainedSince: number | null;
  action: string | null;
  details: { restoredVersion?: number; empties?: boolean } | null;
}

/** `later` is newest first, and `rows` is the table's size now. An appended load outlasts the deletion of some rows. Pure. */
function outlasts(loadedAt: number, appends: boolean, later: Version[], rows: number): boolean {
  let until = Number.POSITIVE_INFINITY;
  for (const { version, operation, foreign, fromItself, obscure, gainedSince, action, details } of later) {
    if (version > until || operation === "drop") continue;
    if (obscure) return true;
    if (details?.restoredVersion !== undefined) until = details.restoredVersion;
    else if (details?.empties || gainedSince === rows) return false;
    else if (foreign && !fromItself && ["create", "replace", "rename"].includes(operation)) return false;
    else if (!appends && ["update", "delete"].includes(operation) && !action?.endsWith(".rewrite")) return false;
  }
  return until >= loadedAt;
}

/** Newest first: the load's own version, and the later ones that may have taken rows away. */
function versionsSince(database: Queryable, schema: SchemaRules, table: string, snapshotId: bigint) {
  return database.query<Version>(
    `WITH counted AS (
       SELECT *, CASE WHEN bool_and(gain IS NOT NULL) OVER later IS NOT FALSE THEN coalesce(sum(gain) OVER later, 0)::bigint END AS gained
       FROM catalog.table_versions, LATERAL (SELECT CASE operation
         WHEN 'insert' THEN row_count WHEN 'delete' THEN -row_count WHEN 'compact' THEN 0 WHEN 'alter' THEN 0 END AS gain) change
       WHERE (schema_id, table_name) = ($1, $2) AND snapshot_id >= $3
       WINDOW later AS (ORDER BY snapshot_id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
     )
     SELECT snapshot_id AS version, operation, action, details, gained AS "gainedSince",
       table_id IS DISTINCT FROM (
         SELECT table_id FROM catalog.table_versions WHERE (schema_id, table_name) = ($1, $2) AND snapshot_id <= $3
         ORDER BY snapshot_id DESC LIMIT 1) AS foreign,
       ($4 = ANY(reads)) IS TRUE OR EXISTS (
         SELECT FROM catalog.table_lineages l JOIN catalog.lineages USING (digest)
         WHERE (l.schema_id, l.table_id) = ($1, v.table_id) AND $5 = ANY(ancestors)
           AND begin_snapshot <= snapshot_id AND (snapshot_id <= end_snapshot) IS NOT FALSE) AS "fromItself",
       statement_ids <> '{}' AND (action IS NULL OR restores AND details -> 'restoredVersion' IS NULL) AS obscure
     FROM counted v LEFT JOIN LATERAL (
       SELECT action, details, tables_read || tables_behind AS reads, sql ~* '^[[:space:]]*(restore|undrop)' AS restores
       FROM catalog.audit_records WHERE statement_id = statement_ids[1] LIMIT 1) record ON true
     WHERE snapshot_id = $3 OR operation NOT IN ('insert', 'compact', 'alter')
     ORDER BY snapshot_id DESC`,
    [schema.id, table, snapshotId, `${schema.name}.${table}`, digest(schema.id, table)],
  );
}

export async function holdsRows(catalog: Catalog, { project, schema, table, mode, snapshotId }: HoldsLoadRequest) {
  const context = await currentContext(catalog, project);
  const rules = context.project.schemas.get(schema);
  if (!rules) return false;
  const versions = await versionsSince(catalog.database, rules, table, snapshotId);
  const later = versions.filter(({ version }) => version > snapshotId);
  // The file may hold what was erased, whatever else has become of the table.
  if (later.some(({ action }) => action === "lakehouse.statement.erasure")) return true;
  // A failover that loses the load's commit takes its version out of the log, and leaves a revert in its place.
  if (versions.at(-1)?.operation === "revert") return false;
  const { relation } = placeIn(context, rules, table);
  if (relation?.kind !== "table") return false;
  // The size is read after the log, so that an insert between the two can't make an earlier version look empty.
  const rows = (await tableSizes(catalog.ledger, project, [relation.id])).get(relation.id)?.rows ?? 0;
  return rows > 0 && outlasts(Number(snapshotId), mode === WriteMode.APPEND, later, rows);
}
