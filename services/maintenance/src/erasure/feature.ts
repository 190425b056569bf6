import { ErasureService } from "@lakehouse/proto/v1";
import { implement } from "@lakehouse/rpc";
import type { JobRecord } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { erasureHandlers } from "./handlers.ts";
import { eraseJob } from "./job.ts";
import { erasing } from "./scope.ts";

/** Catalog learns of an erasure just before its job is queued. */
const queuedWithinMs = 60_000;

export function erasureFeature(maintenance: Maintenance): Feature {
  return {
    kinds: [eraseJob],
    implementations: [implement(ErasureService, erasureHandlers(maintenance), { callers: ["gateway"] })],
    tasks: [{ what: "end abandoned erasures", pauseMs: 3000, work: () => endAbandoned(maintenance) }],
  };
}

/** A job that failed early, was cancelled or was never queued must not leave its conditions behind. */
async function endAbandoned(maintenance: Maintenance): Promise<void> {
  const catalog = erasing(maintenance);
  for (const { id, ageMs } of (await catalog.listOpenErasures({})).erasures) {
    const [job] = await maintenance.database.query<JobRecord>("SELECT * FROM maintenance.jobs WHERE id = $1", [id]);
    if (job ? job.ended_at : ageMs > queuedWithinMs) await catalog.endErasure({ id, state: job?.state ?? "cancelled" });
  }
}
