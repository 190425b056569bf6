/** One holder's run of a job, which carries on from the steps that earlier holders finished. */

import { type Call, reportFailure } from "@lakehouse/rpc";
import { hasReason } from "@lakehouse/runtime/errors";
import type { Maintenance } from "../maintenance.ts";
import { type Counts, failureOf, type JobRecord, type StepRecord } from "./records.ts";

export interface JobKind<Request> {
  name: string;
  /** It may be cut off anywhere and run again, even beside a stalled holder, so each step must be safe to repeat. */
  perform(run: Run, request: Request): Promise<void>;
}

/** `progress` shows counts before the step ends. */
type StepWork<Result extends Counts> = (progress: (counts: Counts) => Promise<void>) => Promise<Result>;

export interface Run {
  maintenance: Maintenance;
  job: JobRecord;
  /** For calls on the job's behalf. Its signal aborts when the job is cancelled or lost, or the service stops. */
  call: Call;
  /** Runs and records a step. If a step of this name has succeeded already, it gives that one's counts instead. */
  step<Result extends Counts>(name: string, work: StepWork<Result>): Promise<Result>;
  /** As `step`, but after a failure the job goes on, and fails only at its end. */
  tryStep<Result extends Counts>(name: string, work: StepWork<Result>): Promise<Result | undefined>;
  note(text: string): Promise<void>;
}

export const isOutage = (error: unknown): boolean => hasReason(error, "UNAVAILABLE", "OVERLOADED", "OUTCOME_UNKNOWN");

export function beginRun(maintenance: Maintenance, job: JobRecord, signal: AbortSignal): Run {
  const save = async (): Promise<void> =>
    void (await maintenance.database.query(
      "UPDATE maintenance.jobs SET steps = $3, notes = $4 WHERE id = $1 AND claims = $2",
      [job.id, job.claims, JSON.stringify(job.steps), JSON.stringify(job.notes)],
    ));

  async function step<Result extends Counts>(name: string, work: StepWork<Result>): Promise<Result> {
    const done = job.steps.find((each) => each.name === name && each.state === "succeeded");
    if (done) return done.counts as Result;
    signal.throwIfAborted();
    const record: StepRecord = { name, state: "running", counts: {} };
    job.steps = [...job.steps.filter((each) => each.name !== name), record];
    const update = (change: Partial<StepRecord>): Promise<void> => Object.assign(record, change) && save();
    await save();
    try {
      const counts = await work((counts) => update({ counts }));
      await update({ state: "succeeded", counts });
      return counts;
    } catch (thrown) {
      if (signal.aborted) throw await update({ state: "cancelled" }).then(() => thrown);
      const error = reportFailure(thrown, maintenance.log, `${job.kind}: ${name}`, job.id);
      await update({ state: "failed", error: failureOf(error) });
      throw error;
    }
  }

  return {
    maintenance,
    job,
    call: { signal, requestId: job.id, token: undefined, peer: "" },
    step,
    tryStep: (name, work) =>
      step(name, work).catch((error) => (signal.aborted || isOutage(error) ? Promise.reject(error) : undefined)),
    async note(text) {
      if (!job.notes.includes(text)) job.notes.push(text);
      await save();
    },
  };
}
