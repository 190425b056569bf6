import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type JobSchema, JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import type { JobRecord, State } from "./records.ts";

export const jobStates: Record<State, JobState> = {
  queued: JobState.QUEUED,
  running: JobState.RUNNING,
  succeeded: JobState.SUCCEEDED,
  failed: JobState.FAILED,
  cancelled: JobState.CANCELLED,
};

export function jobMessage(job: JobRecord): MessageInitShape<typeof JobSchema> {
  const { id, kind, requester, notes } = job;
  const time = (date: Date | null) => (date ? timestampFromDate(date) : undefined);
  return {
    id,
    kind,
    requester,
    notes,
    table: job.table_name,
    state: jobStates[job.state],
    steps: job.steps.map(({ name, state, counts, error }) => ({
      name,
      error,
      state: jobStates[state],
      counts: Object.fromEntries(Object.entries(counts).map(([key, count]) => [key, BigInt(count)])),
    })),
    error: job.error ? { ...job.error, requestId: id } : undefined,
    createTime: time(job.created_at),
    startTime: time(job.started_at),
    endTime: time(job.ended_at),
  };
}
