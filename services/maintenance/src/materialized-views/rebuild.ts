/** Rebuilds materialized views, within any job. */
import { RefreshingService } from "@lakehouse/proto/internal";
import { createClient, reportFailure } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { failureOf, isOutage, type Run } from "../jobs/index.ts";

export type Rebuilt = { skipped: number; rows: number; snapshot: number };

/** Rebuilds the view in one commit, as its owner. The errors that it throws quote no row. */
export async function rebuildView(
  { maintenance: { catalog, driver, log }, job, call }: Run,
  { target }: { target: string },
  { force = false } = {},
): Promise<Rebuilt> {
  const refreshing = createClient(RefreshingService, catalog);
  const refresh = { project: job.project, target, statementId: crypto.randomUUID() };
  const work = { case: "refresh", value: { target, force } } as const;
  const { outcome } = await driver.run({ ...refresh, work }, call).catch(async (thrown) => {
    if (call.signal.aborted || isOutage(thrown)) throw thrown;
    const failure = reportFailure(thrown, log, "refresh a materialized view", job.id);
    const { error } = await refreshing.recordRefresh({ ...refresh, error: failureOf(failure) }, call);
    throw new LakehouseError(failure.reason, error?.message ?? "", { hint: error?.hint || undefined });
  });
  const { snapshotId, rowCount } = outcome;
  const { skipped } = await refreshing.recordRefresh({ ...refresh, snapshotId, rowCount }, call);
  return { skipped: Number(skipped), rows: Number(rowCount), snapshot: Number(snapshotId) };
}
