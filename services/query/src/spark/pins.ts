/** Keeps what a statement on Spark reads from being removed, and removes what was exported for statements that ended. */
import type { Database } from "@lakehouse/database";
import { listPins, type Pin, releasePin, renewPin, takePin } from "@lakehouse/ducklake";
import type { Execution } from "@lakehouse/executor";
import { sparkFolder, writerOf } from "@lakehouse/plans";
import type { Log } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";

export interface Pinned extends AsyncDisposable {
  /** Fails, and the statement starts again, unless the pins have held up to now. */
  confirm(): Promise<void>;
}

const kind = "spark";
const leaseMs = 60_000;

/** Pins the newest snapshot, and each past one that the plan reads. It comes before any file is listed or written. */
export async function pinSnapshots(ledger: Database, { plan, project, root }: Execution, log: Log): Promise<Pinned> {
  const pins: Pin[] = [];
  async function confirm(): Promise<void> {
    for (const { id } of pins) {
      if (!(await renewPin(ledger, id, leaseMs)))
        throw new LakehouseError("STALE_PLAN", "The statement's pin on its snapshot lapsed.");
    }
  }

  /** An export is kept for as long as its statement has a pin, so this also finds those of a replica that died. */
  async function release(): Promise<void> {
    for (const { id } of pins) await releasePin(ledger, id);
    const keys = await Array.fromAsync(root.list(sparkFolder), ({ key }) => key);
    const running = (await listPins(ledger, project.name)).flatMap((pin) => (pin.kind === kind ? pin.name : []));
    await root.delete(keys.filter((key) => !running.includes(writerOf(key))));
  }

  const renewal = setInterval(() => confirm().catch(() => {}), leaseMs / 6);
  async function dispose(): Promise<void> {
    clearInterval(renewal);
    await release().catch((error) => log.warn({ err: error }, "could not tidy up after a statement on Spark"));
  }
  const past = plan.pastReads.map((read) => ({ tableId: Number(read.tableId), snapshotId: Number(read.snapshotId) }));
  try {
    for (const what of [{}, ...past])
      pins.push(await takePin(ledger, project.name, { ...what, kind, name: plan.statementId, leaseMs }));
  } catch (error) {
    await dispose();
    throw error;
  }
  return { confirm, [Symbol.asyncDispose]: dispose };
}
