/** Tells whether a load's rows are still in its table, from the log of versions. */

import { tableSizes } from "@lakehouse/ducklake";
import type { HoldsLoadRequest } from "@lakehouse/proto/internal";
import { WriteMode } from "@lakehouse/proto/v1";
import { placeIn } from "../../core/guard/resolve.ts";
import { type Catalog, currentContext } from "../../core/service/index.ts";
import type { Operation } from "../../core/store/differences.ts";

interface LaterVersion {
  version: number;
  operation: Operation;
  /** It is of another table than the one that was loaded. */
  foreign: boolean;
  action: string | null;
  details: { restoredVersion?: number; empties?: boolean } | null;
}

/**
 * `later` is newest first. An appended load outlasts the deletion of some rows, and any load outlasts an erasure, so
 * that sending the file again doesn't bring back what was removed on purpose. Pure.
 */
function outlasts(loadedAt: number, appends: boolean, later: LaterVersion[]): boolean {
  let until = Number.POSITIVE_INFINITY;
  for (const { version, operation, foreign, action, details } of later) {
    if (version > until) continue;
    if (details?.restoredVersion !== undefined) until = details.restoredVersion;
    else if (details?.empties || (foreign && ["create", "replace", "rename"].includes(operation))) return false;
    else if (!appends && ["update", "delete"].includes(operation) && !/\.(erasure|rewrite)$/.test(action ?? ""))
      return false;
  }
  return until >= loadedAt;
}

export async function holdsRows(catalog: Catalog, { project, schema, table, mode, snapshotId }: HoldsLoadRequest) {
  const context = await currentContext(catalog, project);
  const rules = context.project.schemas.get(schema);
  const relation = rules && placeIn(context, rules, table).relation;
  if (relation?.kind !== "table") return false;
  if ((await tableSizes(catalog.ledger, project, [relation.id])).get(relation.id)?.rows === 0) return false;
  const versions = await catalog.database.query<LaterVersion>(
    `SELECT snapshot_id AS version, operation, action, details, table_id IS DISTINCT FROM (
       SELECT table_id FROM catalog.table_versions WHERE (schema_id, table_name) = ($1, $2) AND snapshot_id <= $3
       ORDER BY snapshot_id DESC LIMIT 1) AS foreign
     FROM catalog.table_versions
       LEFT JOIN LATERAL (SELECT action, details FROM catalog.audit_records WHERE statement_id = statement_ids[1] LIMIT 1) r ON true
     WHERE (schema_id, table_name) = ($1, $2) AND snapshot_id >= $3
       AND (snapshot_id = $3 OR operation NOT IN ('insert', 'compact', 'alter'))
     ORDER BY snapshot_id DESC`,
    [rules?.id, table, snapshotId],
  );
  // A failover that loses the load's commit takes its version out of the log, and leaves a revert in its place.
  if (versions.at(-1)?.operation === "revert") return false;
  const later = versions.filter(({ version }) => version > snapshotId);
  return outlasts(Number(snapshotId), mode === WriteMode.APPEND, later);
}
