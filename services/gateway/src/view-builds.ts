/** Has maintenance refresh the materialized views that a statement calls for, and waits for it. */
import { setTimeout } from "node:timers/promises";
import { BuildingService, type ViewBuild } from "@lakehouse/proto/internal";
import { type Job, JobService, JobState, MaterializedViewService } from "@lakehouse/proto/v1";
import { type Call, type Channel, createClient, isTransportFailure } from "@lakehouse/rpc";
import { persist } from "@lakehouse/runtime";
import { hasReason, LakehouseError, type Reason, toLakehouseError } from "@lakehouse/runtime/errors";
import type { DriverParts } from "@lakehouse/statements";

const outageMs = 30_000;

export function createViewBuilder(maintenance: Channel): NonNullable<DriverParts["buildViews"]> {
  const building = createClient(BuildingService, maintenance);
  const views = createClient(MaterializedViewService, maintenance);
  const jobs = createClient(JobService, maintenance);

  async function ending(project: string, { id }: Job, call: Call): Promise<void> {
    for (let pauseMs = 20; ; pauseMs = Math.min(1.3 * pauseMs, 1000)) {
      await setTimeout(pauseMs);
      call.signal?.throwIfAborted();
      const { job } = await persist(outageMs, isTransportFailure, () => jobs.getJob({ project, id }, call));
      const { state, error } = job as Job;
      if (state === JobState.SUCCEEDED) return;
      if (state === JobState.CANCELLED) throw new LakehouseError("CANCELLED", "The refresh was stopped.");
      if (error) throw new LakehouseError(error.reason as Reason, error.message, { hint: error.hint });
    }
  }

  async function refresh(project: string, { schema, name, force }: ViewBuild, call: Call): Promise<void> {
    const { job } = await views.refreshMaterializedView({ project, schema, name, force }, call);
    await ending(project, job as Job, call).catch(async (error) => {
      if (call.signal?.aborted)
        await jobs.cancelJob({ project, id: job?.id }, { ...call, signal: undefined }).catch(() => {});
      throw error;
    });
  }

  /** Its definition has committed, so a failure is only a warning. */
  async function build(project: string, { schema, name }: ViewBuild, call: Call): Promise<string[]> {
    const view = `"${schema}.${name}"`;
    try {
      await ending(project, (await building.startBuild({ project, schema, name }, call)).job as Job, call);
      return [];
    } catch (error) {
      // Its own transaction has dropped it again.
      if (hasReason(error, "NOT_FOUND")) return [];
      if (call.signal?.aborted || isTransportFailure(error))
        return [`${view} is not built yet. Maintenance will see to it.`];
      return [`${view} is defined, but its build failed. ${toLakehouseError(error).message}`];
    }
  }

  return async (project, builds, call) => {
    const warnings: string[] = [];
    // A view that reads another comes after it.
    for (const each of builds) {
      if (each.requested) await refresh(project, each, call);
      else warnings.push(...(await build(project, each, call)));
    }
    return warnings;
  };
}
