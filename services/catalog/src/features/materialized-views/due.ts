/** Finds the materialized views that are due for a refresh. */
import type { Queryable } from "@lakehouse/database";
import { readyToRefresh, type Turn } from "./order.ts";
import { type ViewRecord, viewRows } from "./records.ts";

type Due = Turn & Pick<ViewRecord, "project" | "schema" | "table" | "owner_id">;

const periodStart =
  "date_trunc(CASE refresh WHEN 'hourly' THEN 'hour' WHEN 'daily' THEN 'day' ELSE 'week' END, now(), 'UTC')";

const firstChangeAfter = (snapshot: string): string => `(SELECT min(time) FROM unnest(reads) read, LATERAL (
  SELECT time FROM catalog.table_versions
  WHERE schema_id = split_part(read, '.', 1)::bigint AND table_name = substr(read, strpos(read, '.') + 1)
    AND snapshot_id > ${snapshot} AND operation <> 'compact' ORDER BY snapshot_id LIMIT 1) change)`;

/** A refresh that was stopped has had its turn too. */
const triedAt = "greatest(tried_at, skipped_at)";

/** A failed refresh is retried hourly, since its cause can go away without any input changing. */
const dueSince = `CASE WHEN refresh = 'manual' THEN NULL WHEN ${triedAt} IS NULL THEN created_at ELSE least(
  CASE WHEN refresh = 'on_change' THEN ${firstChangeAfter("tried_snapshot_id")} WHEN ${triedAt} < ${periodStart} THEN ${periodStart} END,
  CASE WHEN outcome = 'failed' AND ${triedAt} < now() - interval '1 hour' THEN ${triedAt} + interval '1 hour' END) END`;

/** The call that sets a view's SQL also queues its build. If that call died first, the view becomes due here. */
const buildMissedSince = "CASE WHEN unbuilt_since < now() - interval '1 minute' THEN unbuilt_since END";

/** A failover may lose a refresh's commit, and keep the record that says it was made. */
const buildLostSince = `(SELECT min(time) FROM catalog.table_versions own WHERE refresh <> 'manual' AND operation = 'revert'
  AND (own.schema_id, own.table_name) = (v.schema_id, v.table_name) AND snapshot_id > tried_snapshot_id)`;

export async function dueViews(database: Queryable): Promise<Due[]> {
  const rows = await database.query<Due>(
    `SELECT project, schema, "table", target, owner_id, reads, ${triedAt} AS tried_at,
       least(${dueSince}, ${buildMissedSince}, ${buildLostSince}) AS due_since
     FROM (${viewRows}) v`,
    [],
  );
  return readyToRefresh(new Map(rows.map((view) => [view.target, view])));
}

/** The targets of the views whose rows are not what their SQL would give now, as far as tables' versions tell. */
export async function staleViews(database: Queryable, project: string): Promise<Set<string>> {
  const rows = await database.query<Due>(
    `SELECT target FROM (${viewRows}) v
     WHERE project = $1 AND (fresh_snapshot_id IS NULL OR ${firstChangeAfter("fresh_snapshot_id")} IS NOT NULL)`,
    [project],
  );
  return new Set(rows.map(({ target }) => target));
}
