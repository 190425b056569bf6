/** Finds the materialized views that are due for a refresh. */
import type { Queryable } from "@lakehouse/database";
import { readyToRefresh, type Turn } from "./order.ts";
import { firstChangeAfter, type ViewRecord, viewRows } from "./records.ts";
import { missedTurn, type Scheduled } from "./schedule.ts";

type Due = Turn & Scheduled & Pick<ViewRecord, "project" | "schema" | "table" | "owner_id">;

/** A refresh that was stopped has had its turn too. */
const triedAt = "greatest(tried_at, skipped_at)";

/** A failed refresh is retried hourly, since its cause can go away without any input changing. */
const dueSince = `CASE WHEN refresh = 'manual' THEN NULL WHEN ${triedAt} IS NULL THEN created_at ELSE least(
  CASE WHEN refresh = 'on_change' THEN ${firstChangeAfter("tried_snapshot_id")} END,
  CASE WHEN outcome = 'failed' AND ${triedAt} < now() - interval '1 hour' THEN ${triedAt} + interval '1 hour' END) END`;

/** The call that sets a view's SQL also queues its build. If that call died first, the view becomes due here. */
const buildMissedSince = "CASE WHEN unbuilt_since < now() - interval '1 minute' THEN unbuilt_since END";

/** A failover may lose a refresh's commit, and keep the record that says it was made. */
const buildLostSince = `(SELECT min(time) FROM catalog.table_versions own WHERE refresh <> 'manual' AND operation = 'revert'
  AND (own.schema_id, own.table_name) = (v.schema_id, v.table_name) AND snapshot_id > tried_snapshot_id)`;

export async function dueViews(database: Queryable): Promise<Due[]> {
  const rows = await database.query<Due & { now: Date }>(
    `SELECT project, schema, "table", target, owner_id, reads, refresh, cron, ${triedAt} AS tried_at, now(),
       least(${dueSince}, ${buildMissedSince}, ${buildLostSince}) AS due_since
     FROM (${viewRows}) v`,
    [],
  );
  return readyToRefresh(new Map(rows.map((view) => [view.target, withTurn(view, view.now)])));
}

function withTurn(view: Due, now: Date): Due {
  const turn = view.tried_at && missedTurn(view, view.tried_at, now);
  const isFirst = turn && (!view.due_since || turn < view.due_since);
  return isFirst ? { ...view, due_since: turn } : view;
}
