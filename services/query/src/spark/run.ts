/** Runs a read on Spark. An engine is borrowed before and after, and none while Spark works. */
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { type Execution, type Result, runRead, type Workshop } from "@lakehouse/executor";
import { exportPrefix, sparkFolder } from "@lakehouse/plans";
import { ReadSchema, type SparkRead } from "@lakehouse/proto/internal";
import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { SparkClient } from "./client.ts";
import { pinSnapshots } from "./pins.ts";
import { limit, query } from "./relations.ts";
import { spool } from "./spool.ts";
import { prepareViews } from "./views.ts";

export interface Means extends Workshop {
  spark: SparkClient;
  log: Log;
}

export async function runOnSpark(means: Means, execution: Execution, read: SparkRead): Promise<Result> {
  const scratch = execution.settings.LAKEHOUSE_SCRATCH_DIR;
  await mkdir(scratch, { recursive: true });
  const path = join(scratch, `${crypto.randomUUID()}.spark`);
  try {
    const { snapshotId, rowsIn } = await fetchRows(means, execution, read, path);
    return await means.engines.borrow({ ...execution, mounted: undefined }, "read", async (checkout) => {
      const moved = join(checkout.engine.folder, basename(path));
      await rename(path, moved);
      const sql = { text: rowsIn(moved), spans: [] };
      const delivered = runRead({ ...checkout, snapshotId }, create(ReadSchema, { delivery: read.delivery }), sql);
      return delivered.finally(() => rm(moved, { force: true }));
    });
  } finally {
    await rm(path, { force: true });
  }
}

async function fetchRows(
  { spark, ledger, engines, exporting, log }: Means,
  execution: Execution,
  read: SparkRead,
  path: string,
) {
  const { plan, root, signal, settings } = execution;
  await engines.prepare(execution);
  await using pinned = await pinSnapshots(ledger, execution, log);
  await using session = await spark.open(signal);

  const tableIds = read.tableIds.map(Number);
  const prefix = exportPrefix(tableIds, plan.statementId, plan.attempt, sparkFolder);
  const { snapshotId, views } = await exporting(execution, tableIds, async (transaction) => ({
    snapshotId: transaction.snapshotId,
    views: await prepareViews(ledger, transaction, read, prefix),
  }));
  for (const { name, relation } of views) await session.createView(name, relation);

  // Spark passes over a file that goes while it is making a view. From here on, a missing file fails the statement.
  await pinned.confirm();
  const exported = views.flatMap((view) => view.exported);
  const present = new Set(exported.length > 0 ? await Array.fromAsync(root.list(prefix), ({ key }) => key) : []);
  if (!exported.every((key) => present.has(key)))
    throw new LakehouseError("STALE_PLAN", "An erasure removed the statement's export.");

  const form = read.delivery?.form;
  // One row more shows that the result is truncated.
  const rows = form?.case === "rows" ? limit(query(read.sql), form.value.maxRows + 1) : query(read.sql);
  return { snapshotId, rowsIn: await spool(session.rows(rows), path, settings.LAKEHOUSE_SPILL_LIMIT) };
}
