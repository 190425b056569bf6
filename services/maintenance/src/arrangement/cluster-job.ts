/** Writes a table's files again, by its partitioning and its clustering. */

import { type ArrangedTable, ArrangingService } from "@lakehouse/proto/internal";
import { createClient } from "@lakehouse/rpc";
import { flush } from "../compaction/compact.ts";
import type { Counts, JobKind, Run } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { hasDrifted, lookUpCost, readFiles } from "./files.ts";

export function fileBytesOf({ settings }: Maintenance, { clustering }: ArrangedTable): number {
  return Number(clustering?.fileBytes || settings.LAKEHOUSE_CLUSTER_FILE_BYTES);
}

async function findTable({ maintenance, job, call }: Run): Promise<ArrangedTable> {
  const catalog = createClient(ArrangingService, maintenance.catalog);
  return (await catalog.findArrangement({ project: job.project, target: job.target }, call)).table as ArrangedTable;
}

async function rewrite(run: Run, table: ArrangedTable): Promise<Counts> {
  const { maintenance, call } = run;
  const { ledger, driver, catalog } = maintenance;
  const { project, target } = table;
  const key = table.clustering?.columns[0];
  const measure = async (when: string): Promise<Counts> => ({
    [`files${when}`]: (await readFiles(ledger, table)).count,
    ...(key !== undefined && { [`filesOpened${when}`]: Math.round(await lookUpCost(ledger, table, key)) }),
  });

  await flush(run, { id: Number(table.id) });
  const before = await measure("Before");
  const { outcome } = await driver.run({ project, work: { case: "rewrite", value: { target } } }, call);
  await createClient(ArrangingService, catalog).recordClustering({ target, snapshotId: outcome.snapshotId }, call);
  return { rows: Number(outcome.rowCount), ...before, ...(await measure("After")) };
}

const rewriting = (name: string): JobKind<object> => ({
  name,
  perform: async (run) => void (await run.step(name, async () => rewrite(run, await findTable(run)))),
});

export const clusterJob = rewriting("cluster");
export const rewriteJob = rewriting("rewrite");

/** The hourly pass's step for a table that is kept clustered. */
export async function clusterAgain(run: Run): Promise<Counts> {
  const table = await findTable(run);
  return hasDrifted(await readFiles(run.maintenance.ledger, table)) ? rewrite(run, table) : {};
}
