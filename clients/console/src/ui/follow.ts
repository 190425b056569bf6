import type { Job } from "@lakehouse/proto/v1";
import { finish, reloadAll } from "../api/index.ts";
import { toast, toastFailure } from "./toasts.tsx";

/** Says how the job that a call started ends, so that no dialog has to stay open for it. Jobs is where it is stopped. */
export async function follow(
  project: string,
  started: { job?: Job; warnings?: string[] },
  done: string,
): Promise<void> {
  const { job, warnings = [] } = started;
  if (!job) return toast(done, warnings);
  toast(`Started a ${job.kind} job, which you can follow or stop under Manage.`, warnings);
  await finish(project, started)
    .finally(reloadAll)
    .then((ended) => toast(done, ended?.notes), toastFailure);
}
