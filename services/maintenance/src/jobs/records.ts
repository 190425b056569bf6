/** The rows of jobs, and how they begin and end. */

import type { Database, Queryable } from "@lakehouse/database";
import type { JobRow } from "@lakehouse/jobs";
import { JobFinishedSchema } from "@lakehouse/proto/lakehouse/events/v1/events_pb";
import { currentTraceparent } from "@lakehouse/runtime";
import type { LakehouseError } from "@lakehouse/runtime/errors";
import { jobsEnded } from "../metrics.ts";
import { announce } from "../outbox.ts";

export type State = "queued" | "running" | "succeeded" | "failed" | "cancelled";
export type Counts = Record<string, number>;
export type Failure = Pick<LakehouseError, "code" | "reason" | "message" | "hint">;

export interface StepRecord {
  name: string;
  state: State;
  counts: Counts;
  error?: Failure;
}

export interface JobRecord extends JobRow {
  position: number;
  project: string;
  kind: string;
  target: string;
  table_name: string;
  request: unknown;
  requester_id: string;
  requester: string;
  state: State;
  cancelling: boolean;
  steps: StepRecord[];
  notes: string[];
  error: Failure | null;
  starts: number;
  traceparent: string | null;
  created_at: Date;
  started_at: Date | null;
  ended_at: Date | null;
}

export interface Order<Request> {
  /** For a job that another service must know of before it can start. */
  id?: string;
  project: string;
  /** Jobs of one table run one at a time, in the order in which they were asked for. */
  table?: { target: string; schema: string; table: string };
  /** For a job with no table. Jobs in one lane also run one at a time, in order. */
  lane?: string;
  /** Any JSON. It is stored as it is, so it must hold no secret and no row's value. */
  request: Request;
  requester?: Requester;
}

export type Requester = Record<"id" | "name", string>;

/** If the same order is already waiting, that job is given instead of a new one. */
export async function enqueue<Request>(
  database: Queryable,
  kind: { name: string; perform(run: never, request: Request): unknown },
  { id = crypto.randomUUID(), project, table, lane = "", request, requester }: Order<Request>,
): Promise<JobRecord> {
  const [job] = await database.query<JobRecord>(
    `INSERT INTO maintenance.jobs (project, kind, target, table_name, request, requester_id, requester, id, traceparent)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
     ON CONFLICT (project, kind, target, requester_id, md5(request::text)) WHERE state = 'queued'
     DO UPDATE SET table_name = excluded.table_name RETURNING *`,
    [
      project,
      kind.name,
      table?.target ?? lane,
      table ? `${table.schema}.${table.table}` : "",
      JSON.stringify(request),
      requester?.id ?? "",
      requester?.name ?? "",
      id,
      currentTraceparent(),
    ],
  );
  return job as JobRecord;
}

export function failureOf({ code, reason, message, hint }: LakehouseError): Failure {
  // Postgres's JSON holds no NUL, and no half of a surrogate pair.
  return { code, reason, hint, message: message.toWellFormed().replaceAll("\0", "\ufffd") };
}

export async function recordEnd(transaction: Queryable, job: JobRecord, state: State, error?: Failure): Promise<void> {
  const { id: jobId, project, kind, table_name: table } = job;
  await transaction.query(
    "UPDATE maintenance.jobs SET state = $2, error = $3, ended_at = now(), due_at = NULL WHERE id = $1",
    [jobId, state, error && JSON.stringify(error)],
  );
  const data = { project, jobId, kind, table, state, errorReason: error?.reason };
  await announce(transaction, { type: "lakehouse.job.finished", project, subject: jobId }, JobFinishedSchema, data);
  jobsEnded.add({ kind, state });
}

/** A job that has been claimed is ended by its lease holder, and any other here. */
export function cancel(database: Database, id: string): Promise<void> {
  return database.transaction(async (transaction) => {
    const [marked] = await transaction.query<JobRecord>(
      "UPDATE maintenance.jobs SET cancelling = true WHERE id = $1 AND due_at IS NOT NULL RETURNING *",
      [id],
    );
    if (marked?.claims === 0) await recordEnd(transaction, marked, "cancelled");
  });
}
