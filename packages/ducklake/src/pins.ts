/** Each table's oldest readable version, in `ledger.floors`, and the pins that keep it from moving forward. */
import { type Database, lockUntilCommit, type Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { newestSnapshot, snapshotById } from "./ledger.ts";

export interface Pin {
  id: string;
  /** Null for every table of the project. */
  tableId: number | null;
  snapshotId: number;
  /** `hold`, or the kind of work that took it, such as `backup`. */
  kind: string;
  name: string;
  creator: string;
  createdAt: Date;
  /** Null if it lasts until it is released. */
  expiresAt: Date | null;
}

export interface PinRequest {
  tableId?: number;
  /** By default the newest. */
  snapshotId?: number;
  kind: string;
  name: string;
  creator?: string;
  /** A pin with a lease also keeps, while it lasts, every file that the catalog named when it was taken. */
  leaseMs?: number;
}

const columns = `id, table_id AS "tableId", snapshot_id AS "snapshotId", kind, name, creator, created_at AS "createdAt",
  expires_at AS "expiresAt"`;
const inForce = "(expires_at > clock_timestamp()) IS NOT FALSE";

/** Runs `work` under the project's history lock, which serialises pins, cuts and file deletion, but not commits. */
export function inHistoryTurn<T>(
  ledger: Database,
  project: string,
  work: (transaction: Queryable) => Promise<T>,
): Promise<T> {
  return ledger.transaction(async (transaction) => {
    await lockUntilCommit(transaction, `history ${project}`);
    return work(transaction);
  });
}

/** With no table, the oldest version at which every table of the project can be read. */
export async function oldestVersionOf(
  ledger: Queryable,
  project: string,
  tableId: number | undefined,
): Promise<number> {
  const [row] = await ledger.query<{ oldest: number | null }>(
    "SELECT max(snapshot_id) AS oldest FROM ledger.floors WHERE project = $1 AND (table_id = $2 OR $2 IS NULL)",
    [project, tableId],
  );
  return row?.oldest ?? 0;
}

export function takePin(ledger: Database, project: string, request: PinRequest): Promise<Pin> {
  const { tableId, kind, name, creator = "", leaseMs } = request;
  return inHistoryTurn(ledger, project, async (transaction) => {
    const snapshotId = request.snapshotId ?? (await newestSnapshot(transaction, project)).id;
    const exists = request.snapshotId === undefined || (await snapshotById(transaction, project, snapshotId));
    if (!exists || snapshotId < (await oldestVersionOf(transaction, project, tableId)))
      throw new LakehouseError("VERSION_NOT_FOUND", `Version ${snapshotId} is no longer kept.`);
    const [pin] = await transaction.query<Pin>(
      `INSERT INTO ledger.pins (project, table_id, snapshot_id, kind, name, creator, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, clock_timestamp() + $7 * interval '1 ms') ON CONFLICT DO NOTHING RETURNING ${columns}`,
      [project, tableId, snapshotId, kind, name, creator, leaseMs],
    );
    if (!pin) throw new LakehouseError("ALREADY_EXISTS", `The table already has a hold named "${name}".`);
    return pin;
  });
}

/** Returns false if the pin has expired, in which case the history and files that it protected may be gone. */
export async function renewPin(ledger: Queryable, id: string, leaseMs: number): Promise<boolean> {
  const renewed = await ledger.query(
    `UPDATE ledger.pins SET expires_at = clock_timestamp() + $2 * interval '1 ms' WHERE id = $1 AND ${inForce} RETURNING id`,
    [id, leaseMs],
  );
  return renewed.length > 0;
}

export async function releasePin(ledger: Queryable, id: string): Promise<void> {
  await ledger.query("DELETE FROM ledger.pins WHERE id = $1", [id]);
}

/** The unexpired pins, oldest first: all of the project's, or those that cover any of the given tables. */
export function listPins(ledger: Queryable, project: string, tableIds?: number[]): Promise<Pin[]> {
  return ledger.query<Pin>(
    `SELECT ${columns} FROM ledger.pins WHERE project = $1 AND ${inForce}
       AND (table_id IS NULL OR $2::bigint[] IS NULL OR table_id = ANY($2)) ORDER BY created_at`,
    [project, tableIds],
  );
}
