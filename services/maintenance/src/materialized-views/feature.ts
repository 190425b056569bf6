/** Starts the refreshes of materialized views: those that are asked for, and those that are due. */

import { BuildingService, RefreshingService, type ViewRef } from "@lakehouse/proto/internal";
import { MaterializedViewService } from "@lakehouse/proto/v1";
import { type Call, createClient, type Handlers, implement, implementPart } from "@lakehouse/rpc";
import { cancel, enqueue, enqueueTurn, type JobRecord, jobMessage } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { refreshJob } from "./refresh-job.ts";

const retryAfterMs = 3_600_000;

export function materializedViewsFeature(maintenance: Maintenance): Feature {
  const { database, settings } = maintenance;
  const catalog = createClient(RefreshingService, maintenance.catalog);

  /** Catalog decides whether the caller may, and records it. */
  async function authorise({ project, schema, name }: Record<"project" | "schema" | "name", string>, call: Call) {
    const { view, inputs, requesterId, requester } = await catalog.requestRefresh({ project, schema, name }, call);
    const table = view as ViewRef;
    return { order: { project: table.project, table, requester: { id: requesterId, name: requester } }, inputs };
  }

  const refreshing: Partial<Handlers<typeof MaterializedViewService>> = {
    async refreshMaterializedView(request, call) {
      const { order, inputs } = await authorise(request, call);
      const job = await enqueue(database, refreshJob, { ...order, request: { inputs, force: request.force } });
      return { job: jobMessage(job) };
    },
  };

  const building: Handlers<typeof BuildingService> = {
    stopRemoved,
    async startBuild(request, call) {
      const { order } = await authorise(request, call);
      const job = await enqueue(database, refreshJob, { ...order, request: {} });
      await catalog.confirmBuild({ target: order.table.target }, call);
      return { job: jobMessage(job) };
    },
  };

  async function stopRemoved(): Promise<void> {
    const text = "SELECT id, target FROM maintenance.jobs WHERE kind = $1 AND due_at IS NOT NULL AND NOT cancelling";
    const jobs = await database.query<JobRecord>(text, [refreshJob.name]);
    if (jobs.length === 0) return;
    const { targets } = await catalog.findRemovedViews({ targets: jobs.map(({ target }) => target) });
    for (const job of jobs) if (targets.includes(job.target)) await cancel(database, job.id);
  }

  async function startDue(): Promise<void> {
    for (const { view, turn, ownerId } of (await catalog.listDueViews({})).views) {
      const table = view as ViewRef;
      const { project, target } = table;
      const [last] = await database.query<JobRecord>(
        "SELECT state, ended_at FROM maintenance.jobs WHERE (project, target, kind) = ($1, $2, $3) ORDER BY position DESC LIMIT 1",
        [project, target, refreshJob.name],
      );
      if (last && !last.ended_at) continue;
      if (last?.state === "cancelled" && Number(last.ended_at) >= Date.parse(turn)) {
        // Postgres's times are finer than a millisecond, so this rounds up.
        await catalog.skipTurn({ project, target, stopTimeMs: BigInt(Number(last.ended_at) + 1) });
        continue;
      }
      // With the owner's id, the job is theirs to see and to stop. It has no name, since a schedule asked for it.
      const order = { project, table, request: { turn }, requester: { id: ownerId, name: "" } };
      if (await enqueueTurn(database, refreshJob, order, retryAfterMs)) await catalog.confirmBuild({ target });
    }
  }

  const pauseMs = settings.LAKEHOUSE_REFRESH_POLL_SECONDS * 1000;
  const gateway = { callers: ["gateway"] };
  return {
    kinds: [refreshJob],
    tasks: [
      { what: "start the refreshes that are due", pauseMs, work: startDue },
      { what: "stop the refreshes of removed views", pauseMs, work: stopRemoved },
    ],
    implementations: [
      implementPart(MaterializedViewService, refreshing, gateway),
      implement(BuildingService, building, gateway),
    ],
  };
}
