/** Starts the refreshes of materialized views: those that are asked for, and those that are due. */

import { BuildingService, RefreshingService, type ViewRef } from "@lakehouse/proto/internal";
import { MaterializedViewService } from "@lakehouse/proto/v1";
import { type Call, createClient, type Handlers, implement, implementPart } from "@lakehouse/rpc";
import { enqueue, enqueueTurn, jobMessage } from "../jobs/index.ts";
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
    async startBuild(request, call) {
      const { order } = await authorise(request, call);
      const job = await enqueue(database, refreshJob, { ...order, request: {} });
      await catalog.confirmBuild({ target: order.table.target }, call);
      return { job: jobMessage(job) };
    },
  };

  async function startDue(): Promise<void> {
    for (const { view, turn } of (await catalog.listDueViews({})).views) {
      const table = view as ViewRef;
      const order = { project: table.project, table, request: { turn } };
      if (await enqueueTurn(database, refreshJob, order, retryAfterMs))
        await catalog.confirmBuild({ target: table.target });
    }
  }

  const pauseMs = settings.LAKEHOUSE_REFRESH_POLL_SECONDS * 1000;
  const gateway = { callers: ["gateway"] };
  return {
    kinds: [refreshJob],
    tasks: [{ what: "start the refreshes that are due", pauseMs, work: startDue }],
    implementations: [
      implementPart(MaterializedViewService, refreshing, gateway),
      implement(BuildingService, building, gateway),
    ],
  };
}
