/** Starts the refreshes of materialized views: those that are asked for, and those that are due. */
import { RefreshingService, type ViewRef } from "@lakehouse/proto/lakehouse/internal/v1/refreshing_pb";
import { MaterializedViewService } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { createClient } from "@lakehouse/rpc/client";
import { type Call, type Handlers, implement } from "@lakehouse/rpc/server";
import { jobMessage } from "../jobs/messages.ts";
import { enqueue } from "../jobs/records.ts";
import type { Duty, Maintenance } from "../maintenance.ts";
import { refreshJob } from "./refresh-job.ts";

export function viewsDuty(maintenance: Maintenance): Duty {
  const pauseMs = maintenance.settings.LAKEHOUSE_REFRESH_POLL_SECONDS * 1000;
  return {
    kinds: [refreshJob],
    chores: [{ what: "start the refreshes that are due", pauseMs, work: () => startDue(maintenance) }],
    implementations: [implement(MaterializedViewService, viewHandlers(maintenance), { callers: ["gateway"] })],
  };
}

function viewHandlers({ catalog, database }: Maintenance): Handlers<typeof MaterializedViewService> {
  const definitions = createClient(MaterializedViewService, catalog);
  const refreshing = createClient(RefreshingService, catalog);

  async function start({ project, schema, name }: Record<"project" | "schema" | "name", string>, call: Call) {
    const { view, inputs, requesterId, requester } = await refreshing.requestRefresh({ project, schema, name }, call);
    const table = view as ViewRef;
    const order = { project: table.project, table, requester: { id: requesterId, name: requester } };
    return { order, inputs };
  }

  async function build(named: Parameters<typeof start>[0], call: Call) {
    const { order } = await start(named, call);
    return jobMessage(await enqueue(database, refreshJob, { ...order, request: {} }));
  }

  return {
    ...definitions,
    async createMaterializedView(request, call) {
      const { view, warnings } = await definitions.createMaterializedView(request, call);
      return { view, warnings, job: await build(request, call) };
    },
    async updateMaterializedView(request, call) {
      const { view, warnings } = await definitions.updateMaterializedView(request, call);
      return { view, warnings, job: request.sql === undefined ? undefined : await build(request, call) };
    },
    async refreshMaterializedView(request, call) {
      const { order, inputs } = await start(request, call);
      const job = await enqueue(database, refreshJob, { ...order, request: { inputs, force: request.force } });
      return { job: jobMessage(job) };
    },
  };
}

/** A turn gets one job, whichever replicas see it. One that was cancelled is made up for after an hour. */
async function startDue({ catalog, database }: Maintenance): Promise<void> {
  const { views } = await createClient(RefreshingService, catalog).listDueViews({});
  for (const { view, turn } of views) {
    const table = view as ViewRef;
    await database.transaction(async (transaction) => {
      await transaction.query("SELECT pg_advisory_xact_lock(hashtextextended('refreshes', 0))", []);
      const taken = await transaction.query(
        `SELECT FROM maintenance.jobs WHERE project = $1 AND target = $2 AND kind = $3
           AND (due_at IS NOT NULL OR
             request ->> 'turn' = $4 AND state <> 'succeeded' AND ended_at > now() - interval '1 hour') LIMIT 1`,
        [table.project, table.target, refreshJob.name, turn],
      );
      if (taken.length === 0)
        await enqueue(transaction, refreshJob, { project: table.project, table, request: { turn } });
    });
  }
}
