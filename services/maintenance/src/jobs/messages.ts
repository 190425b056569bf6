import type { MessageInitShape } from "@bufbuild/protobuf";
import { type JobSchema, JobState } from "@lakehouse/proto/v1";
import { enumValue, timestampOf } from "@lakehouse/rpc";
import type { JobRecord } from "./records.ts";

export function jobMessage(job: JobRecord): MessageInitShape<typeof JobSchema> {
  const { id, kind, requester, notes } = job;
  return {
    id,
    kind,
    requester,
    notes,
    table: job.table_name,
    state: enumValue(JobState, job.state),
    steps: job.steps.map(({ name, state, counts, error }) => ({
      name,
      error,
      state: enumValue(JobState, state),
      counts: Object.fromEntries(Object.entries(counts).map(([key, count]) => [key, BigInt(count)])),
    })),
    error: job.error ? { ...job.error, requestId: id } : undefined,
    createTime: timestampOf(job.created_at),
    startTime: timestampOf(job.started_at),
    endTime: timestampOf(job.ended_at),
  };
}
