/** Claims jobs and runs each one to its end, or returns it to the queue. */

import { type Lease, openJobs } from "@lakehouse/jobs";
import { reportFailure } from "@lakehouse/rpc";
import { inTrace, repeat } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Maintenance } from "../maintenance.ts";
import { jobDurations, jobsEnded } from "../metrics.ts";
import { type Failure, failureOf, type JobRecord, recordEnd, type State } from "./records.ts";
import { beginRun, isOutage, type JobKind } from "./run.ts";

const maxStarts = 20;

const firstOfItsTable = `job.target = '' OR NOT EXISTS (
  SELECT FROM maintenance.jobs earlier WHERE earlier.due_at IS NOT NULL
    AND (earlier.project, earlier.target) = (job.project, job.target) AND earlier.position < job.position)`;

/** Gives the function that stops it. Jobs that are under way then go back to the queue. */
export function startRunner(maintenance: Maintenance, kinds: JobKind<never>[]): () => Promise<unknown> {
  const { database, settings, log } = maintenance;
  const jobs = openJobs<JobRecord>(database, "maintenance.jobs", settings.LAKEHOUSE_LEASE_SECONDS * 1000);
  const byName = new Map(kinds.map((kind) => [kind.name, kind]));
  // During an upgrade, a job of a new kind waits for a new replica.
  const known = `job.kind = ANY('{${[...byName.keys()]}}') AND (${firstOfItsTable})`;
  // Start the counter at 0, or Prometheus wouldn't see the first failure as an increase.
  for (const kind of byName.keys()) jobsEnded.add({ kind, state: "failed" }, 0);
  const stopping = new AbortController();

  async function runWaiting(): Promise<void> {
    while (!stopping.signal.aborted) {
      using lease = await jobs.claim(known);
      if (!lease) return;
      const { id, kind, traceparent } = lease.row;
      const started = performance.now();
      await inTrace(
        { name: `job ${kind}`, kind: "consumer", traceparent, attributes: { "lakehouse.job_id": id } },
        () => hold(maintenance, lease, byName.get(kind) as JobKind<never>, stopping.signal),
      );
      jobDurations.observe({ kind }, (performance.now() - started) / 1000);
    }
  }
  const workers = Array.from({ length: settings.LAKEHOUSE_JOB_CONCURRENCY }, () =>
    repeat("run jobs", 200, log, runWaiting),
  );
  return () => {
    stopping.abort();
    return Promise.all(workers.map((stop) => stop()));
  };
}

async function hold(maintenance: Maintenance, lease: Lease<JobRecord>, kind: JobKind<never>, stopping: AbortSignal) {
  const { database, log } = maintenance;
  const { row: job } = lease;
  const end = (state: State, error?: Failure) => lease.finish((on) => recordEnd(on, job, state, error));
  const count = (starts: number) =>
    database.query(
      `UPDATE maintenance.jobs SET state = 'running', started_at = coalesce(started_at, now()), starts = $3
       WHERE id = $1 AND claims = $2`,
      [job.id, job.claims, starts],
    );
  if (job.cancelling) return end("cancelled");
  if (job.starts >= maxStarts)
    return end("failed", failureOf(new LakehouseError("UNAVAILABLE", `The job was cut off ${maxStarts} times.`)));
  await count(job.starts + 1);

  using cancellation = watchForCancellation(maintenance, job);
  const signal = AbortSignal.any([lease.signal, stopping, cancellation.signal]);
  try {
    await kind.perform(beginRun(maintenance, job, signal), job.request as never);
  } catch (thrown) {
    // A job that was told to stop may fail before it has heard.
    await cancellation.look();
    if (cancellation.signal.aborted) return end("cancelled");
    if (signal.aborted) return count(job.starts).then(() => lease.postpone(0));
    const error = reportFailure(thrown, log, job.kind, job.id);
    if (isOutage(error) && job.starts + 1 < maxStarts) return lease.postpone(Math.min(250 * 2 ** job.starts, 60_000));
    return end("failed", failureOf(error));
  }
  const failure = job.steps.find(({ error }) => error)?.error;
  return end(failure ? "failed" : "succeeded", failure);
}

interface Cancellation extends Disposable {
  signal: AbortSignal;
  /** Looks now, and never fails. */
  look(): Promise<void>;
}

function watchForCancellation({ database }: Maintenance, { id }: JobRecord): Cancellation {
  const cancelled = new AbortController();
  async function look(): Promise<void> {
    const text = "SELECT FROM maintenance.jobs WHERE id = $1 AND cancelling";
    if ((await database.query(text, [id]).catch(() => [])).length > 0) cancelled.abort();
  }
  const timer = setInterval(look, 500);
  return { signal: cancelled.signal, look, [Symbol.dispose]: () => clearInterval(timer) };
}
