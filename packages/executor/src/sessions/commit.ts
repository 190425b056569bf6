/** COMMIT: checks a transaction's tables, puts their files in order, and makes its branch one snapshot of the project. */
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { create } from "@bufbuild/protobuf";
import {
  type BranchRef,
  catchUp,
  commitBranch,
  type DeleteFile,
  dataPath,
  isLedgerRefusal,
  type Receipt,
  replaceDeleteFile,
  showOnly,
  surveyBranch,
  type WrittenTable,
} from "@lakehouse/ducklake";
import { type Write, WriteSchema } from "@lakehouse/proto/internal";
import { parquetScan, quoteText } from "@lakehouse/sql";
import { attemptOf, overtaken, receiptOf, type Writer } from "../commit.ts";
import type { Checkout, Execution } from "../engines.ts";
import { type Amend, amendBranch, writeToBranch } from "./branch-write.ts";

/** The version is missing if only the receipt has told that it committed. */
export async function commitTransaction(
  writer: Writer,
  execution: Execution,
  given: BranchRef,
  checks: Write,
): Promise<Receipt & { version?: number }> {
  const { tables, rowCount } = await surveyBranch(writer.ledger, given);
  const branch = { ...given };
  if (checks.steps.length > 0) {
    const before = (amend: Amend) => amend((transaction) => catchUp(transaction, branch));
    branch.version = (await writeToBranch(writer, execution, branch, { write: checks, before })).version;
  }
  const stamped = tables.flatMap(({ stampedDeletes }) => stampedDeletes);
  if (stamped.length > 0) {
    branch.version = await amendBranch(writer, execution, branch, async (checkout, amend) => {
      for (const { name, path } of stamped) {
        const file = await withoutSnapshots(checkout, path);
        await amend((transaction) => replaceDeleteFile(transaction, branch, name, file));
      }
    });
  }
  for (const table of tables.filter(({ smallFiles }) => smallFiles.length > 0))
    branch.version = await mergeFiles(writer, execution, branch, table);

  // This is the last chance to cancel.
  execution.signal.throwIfAborted();
  const { plan } = execution;
  return commitBranch(writer.ledger, branch, attemptOf(plan), rowCount, !!plan.branch?.hasCommands).catch((error) =>
    receiptOf(writer, plan, { failure: isLedgerRefusal(error.message) ? overtaken() : error }),
  );
}

/** A file's later deletes are stamped with their snapshots, which the project never has. Its copy holds from the commit on. */
async function withoutSnapshots({ engine, root, signal }: Checkout, stamped: string): Promise<DeleteFile> {
  const name = `ducklake-${randomUUID()}-delete.parquet`;
  const local = join(engine.folder, name);
  const rows = `SELECT file_path, pos FROM ${parquetScan([root.url(dataPath + stamped)])} ORDER BY pos`;
  const options = "FORMAT parquet, RETURN_STATS, FIELD_IDS {file_path: 2147483646, pos: 2147483645}";
  try {
    const [[, , bytes, footerBytes] = []] = await engine.query(
      `COPY (${rows}) TO ${quoteText(local)} (${options})`,
      {},
      signal,
    );
    const path = `${dirname(stamped)}/${name}`;
    await root.putFile(dataPath + path, local);
    return { path, bytes: Number(bytes), footerBytes: Number(footerBytes) };
  } finally {
    await rm(local, { force: true });
  }
}

/** Each statement has written a file of its own. */
async function mergeFiles(writer: Writer, execution: Execution, branch: BranchRef, written: WrittenTable) {
  const { id, schema, table, smallFiles: files } = written;
  const compaction = { table: { schema, table }, tableId: BigInt(id), files };
  const write = create(WriteSchema, {
    targets: [{ schema, table }],
    steps: [{ kind: { case: "compaction", value: compaction } }],
  });
  const plan = { ...execution.plan, work: { case: "write", value: write } as const };
  const before = (amend: Amend) => amend((transaction) => showOnly(transaction, branch, id, files));
  return (await writeToBranch(writer, { ...execution, plan }, branch, { write, before })).version;
}
