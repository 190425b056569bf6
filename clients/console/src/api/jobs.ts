import { LakehouseClientError } from "@lakehouse/client";
import { type Job, JobState } from "@lakehouse/proto/v1";
import { lake } from "./lake.ts";

/** Waits for the job that a call started, if it started one. A job that doesn't succeed throws as a call would. */
export async function finish(project: string, started: { job?: Job }): Promise<Job | undefined> {
  const job = started.job && (await lake.waitForJob(started.job.id, { project }));
  if (!job || job.state === JobState.SUCCEEDED) return job;
  const { reason = "CANCELLED", message = "The job was cancelled.", hint } = job.error ?? {};
  throw new LakehouseClientError({ reason, message, hint });
}
