import { RefreshingService } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { cancel, isOutage, type JobKind, type Run } from "../jobs/index.ts";
import { rebuildView } from "./rebuild.ts";

export interface RefreshRequest {
  /** The targets of the views to refresh first, in order. */
  inputs?: string[];
  force?: boolean;
  /** For a scheduled refresh, the time at which it fell due. */
  turn?: string;
}

export const refreshJob: JobKind<RefreshRequest> = {
  name: "refresh",
  async perform(run, { inputs = [], force }) {
    // The step doesn't name the input views, because those who see this job may have no access to them.
    if (inputs.length > 0) {
      await run.step("refresh the views that it reads", async (progress) => {
        const counts = { rebuilt: 0, skipped: 0 };
        for (const target of inputs) {
          const { skipped } = await rebuildView(run, { target }).catch((error) => Promise.reject(ofInput(error)));
          counts[skipped ? "skipped" : "rebuilt"]++;
          await progress(counts);
        }
        return counts;
      });
    }
    const { skipped } = await run.step("refresh", async (): Promise<Record<string, number>> => {
      const { skipped, rows } = await rebuildView(run, run.job, { force }).catch(async (error) => {
        if (hasReason(error, "NOT_FOUND")) await cancelIfRemoved(run);
        throw error;
      });
      return skipped ? { skipped } : { rows };
    });
    if (skipped) await run.note("Nothing that it depends on has changed.");
  },
};

/** The job may meet its view's removal before the task that stops such jobs does. */
async function cancelIfRemoved({ maintenance: { catalog, database }, job }: Run): Promise<void> {
  const { targets } = await createClient(RefreshingService, catalog).findRemovedViews({ targets: [job.target] });
  if (targets.length > 0) await cancel(database, job.id);
}

function ofInput(error: unknown): unknown {
  if (isOutage(error) || hasReason(error, "CANCELLED") || !(error instanceof LakehouseError)) return error;
  return new LakehouseError(error.reason, "A materialized view that it reads failed to refresh.", {
    hint: "The list of materialized views shows which.",
  });
}
