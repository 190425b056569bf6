import { type JobService, JobState } from "@lakehouse/proto/v1";
import { enumWord, type Handlers, pageByPosition } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Caller, describeCaller } from "@lakehouse/statements";
import type { Maintenance } from "../maintenance.ts";
import { jobMessage } from "./messages.ts";
import { type JobRecord, recordEnd } from "./records.ts";

const visible = "project = $1 AND ($2 OR requester_id = $3 OR target = ANY($4))";

function sight({ project, overseer, id, tables }: Caller): unknown[] {
  return [project.name, overseer, id, tables.filter(({ writable }) => writable).map(({ target }) => target)];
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
            [...sight(caller), request.kind, request.table, state, below, limit],
          ),
      );
      return { jobs: items.map(jobMessage), nextPageToken };
    },

    async getJob({ project, id }, call) {
      return { job: jobMessage(await findJob(await describeCaller(maintenance, project, call), id)) };
    },

    async cancelJob({ project, id }, call) {
      const caller = await describeCaller(maintenance, project, call);
      const job = await findJob(caller, id);
      const value = { target: job.target, requesterId: job.requester_id };
      await maintenance.callers.authorizeWork({ project, work: { case: "cancellation", value } }, call);
      await database.transaction(async (transaction) => {
        const [marked] = await transaction.query<JobRecord>(
          "UPDATE maintenance.jobs SET cancelling = true WHERE id = $1 AND due_at IS NOT NULL RETURNING *",
          [job.id],
        );
        // A job that has been claimed is ended by its lease holder.
        if (marked?.claims === 0) await recordEnd(transaction, marked, "cancelled");
      });
      return { job: jobMessage(await findJob(caller, id)) };
    },
  };
}
