/**
 * Writes exports, for shares and for Spark, and removes them for an erasure.
 *
 * An export holds a shared lock on each of its tables from before it takes its snapshot until its last object is
 * written. So once those locks have been free, no export can still bring back rows that were deleted before.
 */
import type { Database, Session } from "@lakehouse/database";
import { exportsFolder, mayHoldRowsOf, sparkFolder } from "@lakehouse/plans";
import type { Export } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { createGate } from "@lakehouse/runtime";
import type { Root } from "@lakehouse/storage";
import type { Engines, Execution, Transaction } from "./engines.ts";
import { writeExport } from "./export-files.ts";
import type { Result } from "./read.ts";

/** Runs `write` in a reading transaction, under the locks of the tables that it exports. */
export type Exporter = <T>(
  execution: Execution,
  tableIds: number[],
  write: (transaction: Transaction) => Promise<T>,
) => Promise<T>;

const leaseMs = 10_000;
const queueLength = 1000;

/** `database` is for locks alone, with `lockSessionOptions`, since each export keeps one of its `size` connections. */
export function createExporter(engines: Engines, database: Database, size: number): Exporter {
  const connections = createGate(size, queueLength);
  return (execution, tableIds, write) =>
    connections.pass(execution.signal, async () => {
      const session = await database.session();
      const lost = new AbortController();
      const renewal = setInterval(() => session.query("SELECT").catch((error) => lost.abort(error)), leaseMs / 5);
      try {
        await session.query(`SET idle_session_timeout = ${leaseMs}`);
        await lock(session, "pg_advisory_lock_shared", execution.project.name, tableIds, execution.signal);
        const signal = AbortSignal.any([execution.signal, lost.signal]);
        const written = await engines.transact({ ...execution, signal }, "read", write);
        // The locks last as long as the session, so an answer shows that they were held throughout.
        await session.query("SELECT");
        return written;
      } finally {
        clearInterval(renewal);
        session.release(true);
      }
    });
}

export async function runExport(exporting: Exporter, execution: Execution, work: Export): Promise<Result> {
  try {
    return {
      outcome: await exporting(execution, work.tableIds.map(Number), (checkout) => writeExport(checkout, work)),
      data: [],
    };
  } catch (error) {
    // What this misses, the sharing service sweeps up.
    await removeWhere(execution.root, work.prefix, () => true).catch(() => {});
    throw error;
  }
}

/** Deletes every export that read one of these tables, after those under way have ended. Gives the count of objects. */
export async function removeExports(
  ledger: Database,
  root: Root,
  project: string,
  tableIds: number[],
  signal: AbortSignal,
): Promise<number> {
  const session = await ledger.session();
  try {
    // One at a time, each given up at once, so that this can't deadlock with an export.
    for (const id of tableIds) await lock(session, "pg_advisory_xact_lock", project, [id], signal);
  } finally {
    session.release();
  }
  const holdsRows = (key: string): boolean => mayHoldRowsOf(key, tableIds);
  return (await removeWhere(root, exportsFolder, holdsRows)) + (await removeWhere(root, sparkFolder, holdsRows));
}

async function lock(
  session: Session,
  how: "pg_advisory_lock_shared" | "pg_advisory_xact_lock",
  project: string,
  tableIds: number[],
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const giveUp = (): void => session.release(true);
  signal.addEventListener("abort", giveUp);
  try {
    const names = tableIds.toSorted((a, b) => a - b).map((id) => `export ${project} ${id}`);
    await session.query(`SELECT ${how}(hashtextextended(name, 0)) FROM unnest($1::text[]) AS name`, [names]);
  } finally {
    signal.removeEventListener("abort", giveUp);
    signal.throwIfAborted();
  }
}

async function removeWhere(root: Root, prefix: string, unwanted: (key: string) => boolean): Promise<number> {
  const keys = (await Array.fromAsync(root.list(prefix), ({ key }) => key)).filter(unwanted);
  await root.delete(keys);
  return keys.length;
}
