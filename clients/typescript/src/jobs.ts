import { type Job, type JobService, JobState } from "@lakehouse/proto/v1";
import type { ServiceClient } from "./service-client.ts";

export interface WaitOptions {
  project?: string;
  signal?: AbortSignal;
  /** Called with the job each time it is looked at. */
  onProgress?(job: Job): void;
}

/** Gives the job once it has ended, however it ended. */
export async function waitForJob(
  jobs: ServiceClient<typeof JobService>,
  id: string,
  { project = "lake", signal, onProgress }: WaitOptions = {},
): Promise<Job> {
  for (let pauseMs = 50; ; pauseMs = Math.min(1.3 * pauseMs, 1000)) {
    const job = (await jobs.getJob({ project, id }, { signal })).job as Job;
    onProgress?.(job);
    if (job.state !== JobState.QUEUED && job.state !== JobState.RUNNING) return job;
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}
