/** Runs the statements of a session that has a branch, or is about to. Any replica can run any of them. */
import {
  type BranchRef,
  beginTransaction,
  keepLocks,
  openBranch,
  temporaryBytes,
  temporarySchema,
} from "@lakehouse/ducklake";
import type { Branch, Write } from "@lakehouse/proto/internal";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { resultOf, type Writer } from "../commit.ts";
import type { Execution } from "../engines.ts";
import { type Result, runRead } from "../read.ts";
import { writeToBranch } from "./branch-write.ts";
import { commitTransaction } from "./commit.ts";

export async function runOnBranch(writer: Writer, execution: Execution, planned: Branch): Promise<Result> {
  const { engines, ledger } = writer;
  const { sessionId: id, version, transactionId } = planned;
  const branch: BranchRef = { id, project: execution.project.name, version: Number(version), transactionId };
  const { work } = execution.plan;
  await engines.prepare(execution);
  if (work.case === "read") {
    const opened = { ...execution, openBranch: (role: string) => openBranch(ledger, branch, role) };
    const sql = work.value.sql ?? { text: "", spans: [] };
    return engines.transact(opened, "read", (transaction) => runRead(transaction, work.value, sql));
  }
  if (work.case !== "write") throw new Error("Only a read or a write can use a branch.");
  const done = await (planned.commits
    ? commitTransaction(writer, execution, branch, work.value)
    : write(writer, execution, branch, planned, work.value));
  const sessionVersion = done.version === undefined ? undefined : BigInt(done.version);
  return resultOf(done, sessionVersion);
}

async function write(writer: Writer, execution: Execution, branch: BranchRef, planned: Branch, write: Write) {
  const { plan, signal, settings, meter } = execution;
  const inLake = write.targets.filter(({ schema }) => schema !== temporarySchema.name);
  await beginTransaction(writer.ledger, branch, planned.transactionSeconds);
  const names = inLake.map(({ schema, table }) => `${schema}.${table}`);
  if (names.length > 0) await meter.queued(() => keepLocks(writer, branch, names, { signal, party: plan.party }));

  const snapshotId = plan.transactionSnapshotId === undefined ? undefined : Number(plan.transactionSnapshotId);
  const opening = {
    statementId: plan.statementId,
    targets: { names: inLake, snapshotId, appends: planned.appends },
    sources: planned.sourceIds.map(Number),
  };
  const written = await writeToBranch(writer, execution, branch, { write, opening });
  const limit = settings.LAKEHOUSE_SPILL_LIMIT;
  if (
    inLake.length < write.targets.length &&
    written.rowCount > 0 &&
    (await temporaryBytes(writer.ledger, branch)) > limit
  ) {
    throw new LakehouseError(
      "SPILL_LIMIT",
      `The session's temporary tables would take more than ${formatBytes(limit)}.`,
      {
        hint: "Drop some, or use an ordinary table.",
      },
    );
  }
  return written;
}
