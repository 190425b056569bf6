/** Answers what maintenance asks about materialized views, besides plans. */

import { snapshotAtTime } from "@lakehouse/ducklake";
import { type RecordRefreshRequest, RefreshingService } from "@lakehouse/proto/internal";
import { ViewRefreshSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import type { Reason } from "@lakehouse/runtime/errors";
import { recordAct, storableJson } from "../../core/audit/records.ts";
import { appendEvents, eventData } from "../../core/events/log.ts";
import { denied, requireWritingToken } from "../../core/governance/access.ts";
import { type Catalog, inProject, serve } from "../../core/service/index.ts";
import { recordClustering } from "../../core/store/clustering.ts";
import { dueViews } from "./due.ts";
import { inputsOf } from "./order.ts";
import { takePlannedRefresh } from "./planned-refreshes.ts";
import { type Failure, readViews, type ViewRecord } from "./records.ts";
import { findView, forOthers, writesView } from "./sight.ts";

type Ref = Pick<ViewRecord, "project" | "target" | "schema" | "table">;

const refOf = ({ project, target, schema, table }: Ref): Ref => ({ project, target, schema, table });

export const refreshingApi = serve(RefreshingService, { callers: ["maintenance"] }, (catalog) => {
  const { database } = catalog;
  return {
    async requestRefresh(request, call) {
      const asking = await inProject(catalog, call, request.project);
      const { caller } = asking;
      const views = await readViews(database, asking.context.project.name);
      const view = findView(asking, views, request);
      const name = `${view.schema}.${view.table}`;
      requireWritingToken(caller);
      if (!writesView(asking, view)) throw denied(`Only those who may write to "${name}" may refresh it.`);
      const action = "lakehouse.materialized_view.refresh";
      await recordAct(database, caller, { action, project: view.project, target: name });
      const inputs = inputsOf(views, view.reads).filter((input) => input !== view && writesView(asking, input));
      const requester = { requesterId: caller.id, requester: caller.name };
      return { view: refOf(view), inputs: inputs.map(({ target }) => target), ...requester };
    },

    async listDueViews() {
      const due = await dueViews(database);
      return {
        views: due.map((view) => ({ view: refOf(view), turn: view.due_since?.toISOString(), ownerId: view.owner_id })),
      };
    },

    async confirmBuild({ target }) {
      const text =
        "UPDATE catalog.materialized_views SET unbuilt_since = NULL WHERE schema_id || '.' || table_name = $1";
      await database.query(text, [target]);
    },

    async skipTurn({ project, target, stopTimeMs }) {
      const snapshot = await snapshotAtTime(catalog.ledger, project, String(stopTimeMs * 1000n));
      await database.query(
        `UPDATE catalog.materialized_views SET skipped_at = greatest(skipped_at, $2), tried_snapshot_id = greatest(tried_snapshot_id, $3),
           unbuilt_since = CASE WHEN unbuilt_since > $2 THEN unbuilt_since END
         WHERE schema_id || '.' || table_name = $1`,
        [target, new Date(Number(stopTimeMs)), snapshot?.id],
      );
    },

    async findRemovedViews({ targets }) {
      const removed = await database.query<{ target: string }>(
        "SELECT unnest($1::text[]) AS target EXCEPT SELECT schema_id || '.' || table_name FROM catalog.materialized_views",
        [targets],
      );
      return { targets: removed.map(({ target }) => target) };
    },

    recordRefresh: (request) => recordRefresh(catalog, request),
  };
});

async function recordRefresh({ database, commits, newestSnapshot }: Catalog, request: RecordRefreshRequest) {
  const { project, target, statementId, snapshotId, rowCount, error } = request;
  // Apply the refresh's commit first, so that dependent views are due before this one stops being due.
  await commits.apply(project);
  const planned = await takePlannedRefresh(database, statementId);
  const { skipped = false, reads, builtFrom, clustered, snapshotId: seen } = planned?.details ?? {};
  const failure: Failure | undefined = error && {
    reason: error.reason as Reason,
    message: error.message,
    hint: error.hint,
    ranAs: planned?.ranAs,
  };
  const outcome = failure ? "failed" : skipped ? "skipped" : "rebuilt";
  // Without a recorded plan, the snapshot that a successful refresh read is unknown, so the view stays due.
  const triedSnapshotId = seen ?? (failure && (await newestSnapshot(project)).id);
  await database.transaction(async (transaction) => {
    const thisView = "schema_id || '.' || table_name = $1";
    const [view] = await transaction.query<{ schema: string; table: string }>(
      `UPDATE catalog.materialized_views SET tried_at = coalesce($2, now()), tried_snapshot_id = coalesce($3, tried_snapshot_id),
         outcome = $4, error = $5,
         fresh_snapshot_id = CASE WHEN $4 = 'failed' OR defined_at > $2 THEN fresh_snapshot_id ELSE coalesce($3, fresh_snapshot_id) END,
         unbuilt_since = CASE WHEN unbuilt_since > $2 THEN unbuilt_since END,
         reads = coalesce($6, reads), has_read = array(SELECT DISTINCT unnest(has_read || $6::text[]))
       FROM catalog.schemas s WHERE s.id = schema_id AND ${thisView} RETURNING s.name AS schema, table_name AS table`,
      [target, planned?.plannedAt, triedSnapshotId, outcome, failure && storableJson(failure), reads],
    );
    if (!view || outcome === "skipped") return;
    if (!failure) {
      await transaction.query(
        `UPDATE catalog.materialized_views SET built_at = coalesce($2, now()), built_snapshot_id = $3, built_from = $4
         WHERE ${thisView} AND built_snapshot_id <= $3`,
        [target, planned?.plannedAt, snapshotId, builtFrom],
      );
      if (clustered) await recordClustering(transaction, target, snapshotId);
    }
    const facts = { project, ...view, statementId, snapshotId, rowCount, errorReason: failure?.reason };
    const type = `lakehouse.materialized_view.${failure ? "failed" : "refreshed"}`;
    const subject = `${view.schema}.${view.table}`;
    await appendEvents(transaction, [{ type, project, subject, data: eventData(ViewRefreshSchema, facts) }]);
  });
  return { skipped, error: failure && forOthers(failure) };
}
