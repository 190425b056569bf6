import { type JobService, JobState } from "@lakehouse/proto/v1";
import { enumWord, type Handlers, pageByPosition } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Caller, describeCaller } from "@lakehouse/statements";
import type { Maintenance } from "../maintenance.ts";
import { jobMessage } from "./messages.ts";
import { cancel, type JobRecord } from "./records.ts";

const visible = "project = $1 AND ($2 OR requester_id = $3 OR target = ANY($4))";

function sight({ project, overseer, id, tables }: Caller): unknown[] {
  return [project.name, overseer, id, tables.filter(({ writable }) => writable).map(({ target }) => target)];
}

/** `cancellable` only says what to offer. Catalog decides each cancellation. */
function messageFor({ id, readOnly, administrator, tables }: Caller, job: JobRecord) {
  const isOwner = tables.some(({ target, owned }) => owned && target === job.target);
  const mayStop = !readOnly && (administrator || isOwner || id === job.requester_id);
  return { ...jobMessage(job), cancellable: mayStop && !job.ended_at && !job.cancelling };
}

export function jobHandlers(maintenance: Maintenance): Handlers<typeof JobService> {
  const { database } = maintenance;

  async function findJob(caller: Caller, id: string): Promise<JobRecord> {
    const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);
    const text = `SELECT * FROM maintenance.jobs WHERE ${visible} AND id = $5`;
    const [job] = isUuid ? await database.query<JobRecord>(text, [...sight(caller), id]) : [];
    if (job) return job;
    throw new LakehouseError("NOT_FOUND", `There is no job "${id}" that you may see.`);
  }

  return {
    async listJobs(request, call) {
      const caller = await describeCaller(maintenance, request.project, call);
      const state = enumWord(JobState, request.state) ?? "";
      const { items, nextPageToken } = await pageByPosition(
        request,
        (job: JobRecord) => job.position,
        (below, limit) =>
          database.query<JobRecord>(
            `SELECT * FROM maintenance.jobs WHERE ${visible} AND $5 IN ('', kind) AND lower($6) IN ('', lower(table_name))
               AND $7 IN ('', state) AND ($8::bigint IS NULL OR position < $8) ORDER BY position DESC LIMIT $9`,
            [...sight(caller), request.kind.trim().toLowerCase(), request.table.trim(), state, below, limit],
          ),
      );
      return { jobs: items.map((job) => messageFor(caller, job)), nextPageToken };
    },

    async getJob({ project, id }, call) {
      const caller = await describeCaller(maintenance, project, call);
      return { job: messageFor(caller, await findJob(caller, id)) };
    },

    async cancelJob({ project, id }, call) {
      const caller = await describeCaller(maintenance, project, call);
      const job = await findJob(caller, id);
      const value = { target: job.target, requesterId: job.requester_id };
      await maintenance.callers.authorizeWork({ project, work: { case: "cancellation", value } }, call);
      await cancel(database, job.id);
      return { job: jobMessage(await findJob(caller, id)) };
    },
  };
}
