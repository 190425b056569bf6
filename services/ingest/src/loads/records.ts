/** The record of each drop. Every change of state is made together with its event. */

import { type Database, lockUntilCommit, type Queryable } from "@lakehouse/database";
import { FileRefusal, type Finding } from "@lakehouse/delimited";
import type { JobRow, Lease } from "@lakehouse/jobs";
import type { Outcome } from "@lakehouse/proto/internal";
import { DropEventSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { currentTraceparent } from "@lakehouse/runtime";
import { toLakehouseError } from "@lakehouse/runtime/errors";
import { loadsEnded, rowsLoaded } from "../metrics.ts";
import { announce } from "../outbox.ts";

export interface Report {
  notes?: string[];
  findings?: Finding[];
  hint?: string;
  badRowCount?: number;
}

export interface LoadRow extends JobRow {
  position: number;
  project: string;
  source: string;
  way: "sensor" | "upload" | "rows" | "import";
  target: string;
  table_name: string;
  file_name: string;
  key: string | null;
  archive_key: string | null;
  size: number;
  modified_ms: number | null;
  checksum: string | null;
  sender: string;
  idempotency_key: string | null;
  state: "landed" | "loaded" | "refused" | "duplicate" | "retracted";
  forced: boolean;
  duplicate_of: string | null;
  row_count: number;
  snapshot_id: number;
  report: Report;
  landed_at: Date;
  failures: number;
  traceparent: string | null;
}

export type NewDrop = Pick<
  LoadRow,
  "id" | "project" | "source" | "way" | "target" | "table_name" | "file_name" | "size"
> &
  Partial<Pick<LoadRow, "key" | "modified_ms" | "checksum" | "sender" | "idempotency_key" | "report">>;

export type Ending = Pick<LoadRow, "state"> &
  Partial<Pick<LoadRow, "duplicate_of" | "row_count" | "snapshot_id" | "report">>;

export function loaded({ rowCount, snapshotId }: Outcome): Ending {
  return { state: "loaded", row_count: Number(rowCount), snapshot_id: Number(snapshotId) };
}

export function refused(thrown: unknown): Ending & { report: Report } {
  const { message, hint } = toLakehouseError(thrown);
  const findings = (thrown instanceof FileRefusal ? thrown.findings : [{ reason: message }])
    .slice(0, 200)
    .map((finding: Finding) => ({ ...finding, value: finding.value?.slice(0, 200).toWellFormed() }));
  return {
    state: "refused",
    report: { findings, hint, badRowCount: thrown instanceof FileRefusal ? thrown.badRowCount : 0 },
  };
}

async function announceAll(transaction: Queryable, rows: LoadRow[]): Promise<LoadRow[]> {
  for (const { id: loadId, project, source, state, table_name: table, key, row_count, snapshot_id } of rows) {
    const counts = { rowCount: BigInt(row_count), snapshotId: BigInt(snapshot_id) };
    const data = { project, source, loadId, table, path: key ?? "", ...counts };
    await announce(transaction, { type: `lakehouse.drop.${state}`, project, subject: loadId }, DropEventSchema, data);
  }
  return rows;
}

/** Serialises a source's inserts, so that its drops commit in order of `position` and none overtakes another. */
async function joinQueue(transaction: Queryable, { project, source }: NewDrop): Promise<void> {
  await lockUntilCommit(transaction, `land ${project}.${source}`);
}

/** Records drops of one source, and gives those that are new. They can be claimed after `heldMs`. */
export async function land(database: Database, drops: NewDrop[], heldMs = 0): Promise<LoadRow[]> {
  const [first] = drops;
  if (!first) return [];
  const columns =
    "id, project, source, way, target, table_name, file_name, key, size, modified_ms, checksum, idempotency_key";
  return database.transaction(async (transaction) => {
    await joinQueue(transaction, first);
    const rows = await transaction.query<LoadRow>(
      `INSERT INTO ingest.loads (${columns}, sender, report, traceparent, due_at)
       SELECT ${columns}, coalesce(sender, ''), $3, $4, now() + $2 * interval '1 ms'
       FROM json_populate_recordset(NULL::ingest.loads, $1) ON CONFLICT DO NOTHING RETURNING *`,
      [
        JSON.stringify(drops.map(({ report: _, ...drop }) => drop)),
        heldMs,
        JSON.stringify(first.report ?? {}),
        currentTraceparent(),
      ],
    );
    return announceAll(transaction, rows);
  });
}

export async function conclude(database: Database, lease: Lease<LoadRow>, ending: Ending): Promise<void> {
  const { state, duplicate_of, row_count = 0, snapshot_id = 0, report } = ending;
  const record = async (transaction: Queryable) => {
    const rows = await transaction.query<LoadRow>(
      `UPDATE ingest.loads SET state = $2, duplicate_of = $3, row_count = $4, snapshot_id = $5, report = coalesce($6, report)
       WHERE id = $1 AND state IN ('landed', 'refused') RETURNING *`,
      [lease.row.id, state, duplicate_of, row_count, snapshot_id, report && JSON.stringify(report)],
    );
    await announceAll(transaction, rows);
    loadsEnded.add({ state }, rows.length);
    rowsLoaded.add({}, rows.length * row_count);
  };
  // Record a commit even after losing the lease: another holder may have marked the drop refused meanwhile.
  if (!(await lease.finish(record)) && state === "loaded") await database.transaction(record);
}

/** Puts a refused drop, or a duplicate, at the end of its source's queue. False if it is neither. */
export function requeue(database: Database, row: LoadRow): Promise<boolean> {
  return database.transaction(async (transaction) => {
    await joinQueue(transaction, row);
    const rows = await transaction.query(
      `UPDATE ingest.loads SET state = 'landed', forced = forced OR state = 'duplicate', report = '{}', duplicate_of = NULL,
         position = DEFAULT, failures = 0, due_at = now()
       WHERE id = $1 AND state IN ('refused', 'duplicate') RETURNING id`,
      [row.id],
    );
    return rows.length > 0;
  });
}

export async function markRetracted(database: Database, id: string): Promise<void> {
  const text = "UPDATE ingest.loads SET state = 'retracted' WHERE id = $1 AND state = 'loaded' RETURNING *";
  await database.transaction(async (on) => announceAll(on, await on.query<LoadRow>(text, [id])));
}

export async function readLoad(database: Queryable, id: string): Promise<LoadRow | undefined> {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id)) return undefined;
  return (await database.query<LoadRow>("SELECT * FROM ingest.loads WHERE id = $1", [id]))[0];
}
