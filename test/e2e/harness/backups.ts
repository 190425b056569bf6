import type { LakehouseClient } from "@lakehouse/client";
import type { Backup } from "@lakehouse/proto/lakehouse/v1/backups_pb";
import { type Job, JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";

export const rowsOf = async (client: LakehouseClient, sql: string) => (await client.query(sql)).rows;

export function finished(job: Job): Job {
  if (job.state !== JobState.SUCCEEDED) throw new Error(`The ${job.kind} job failed: ${job.error?.message}`);
  return job;
}

export async function backUp(admin: LakehouseClient, full = false): Promise<Backup> {
  const { id } = finished(await admin.waitForJob(String((await admin.backups.createBackup({ full })).job?.id)));
  return (await admin.backups.listBackups({})).backups.find(({ jobId }) => jobId === id) as Backup;
}
