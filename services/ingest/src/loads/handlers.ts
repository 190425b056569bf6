import type { LoadService } from "@lakehouse/proto/v1";
import { type Call, type Handlers, pageByPosition } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, requireWritingToken } from "@lakehouse/statements";
import type { Ingest } from "../ingest.ts";
import { downloadParts } from "../objects.ts";
import { awaitLoad, loadMessage, states } from "./messages.ts";
import { findOriginal } from "./original.ts";
import { receiveDrop } from "./receive.ts";
import { type LoadRow, markRetracted, readLoad, requeue } from "./records.ts";

export function loadHandlers(ingest: Ingest): Handlers<typeof LoadService> {
  const { database, driver, storage } = ingest;

  async function find({ project, id }: { project: string; id: string }, call: Call, need: "read" | "write") {
    const caller = await describeCaller(ingest, project, call);
    const row = await readLoad(database, id);
    const table = caller.tables.find(({ target }) => target === row?.target);
    if (!row || !table) throw new LakehouseError("NOT_FOUND", `There is no load "${id}" that you may see.`);
    if (need === "write" && !table.writable)
      throw new LakehouseError("PERMISSION_DENIED", `This takes a write grant on "${table.schema}.${table.table}".`);
    return { caller, row, table };
  }

  return {
    uploadDrop: async (requests, call) => ({ load: await receiveDrop(ingest, "upload", requests, call) }),
    pushRows: async (requests, call) => ({ load: await receiveDrop(ingest, "rows", requests, call) }),

    async listLoads(request, call) {
      const caller = await describeCaller(ingest, request.project, call);
      const state = Object.entries(states).find(([, value]) => value === request.state)?.[0];
      const { items, nextPageToken } = await pageByPosition(
        request,
        (row: LoadRow) => row.position,
        (below, limit) =>
          database.query<LoadRow>(
            `SELECT * FROM ingest.loads WHERE project = $1 AND target = ANY($2) AND $3 IN ('', source)
             AND (state = $4) IS NOT FALSE AND (position < $5) IS NOT FALSE ORDER BY position DESC LIMIT $6`,
            [
              caller.project.name,
              caller.tables.map(({ target }) => target),
              request.source.trim().toLowerCase(),
              state,
              below,
              limit,
            ],
          ),
      );
      return { loads: items.map((row) => loadMessage(row, caller)), nextPageToken };
    },

    async getLoad(request, call) {
      const { caller, row } = await find(request, call, "read");
      return { load: loadMessage(row, caller) };
    },

    async *downloadOriginal(request, call) {
      const { caller, row } = await find(request, call, "write");
      const root = storage.root(caller.project);
      const original = await findOriginal(root, row);
      if (!original) throw new LakehouseError("NOT_FOUND", "The load's file was not kept, or has been overwritten.");
      yield* downloadParts(root, original);
    },

    async retryLoad(request, call) {
      const { caller, row } = await find(request, call, "write");
      requireWritingToken(caller);
      if (!row.source || !(await requeue(database, row)))
        throw new LakehouseError("FAILED_PRECONDITION", "Only a source's refused or duplicate drop can be retried.");
      const now = request.noWait ? await readLoad(database, row.id) : await awaitLoad(ingest, row.id, call.signal);
      return { load: loadMessage(now ?? row, caller) };
    },

    async retractLoad(request, call) {
      const { caller, row, table } = await find(request, call, "read");
      if (row.state !== "loaded")
        throw new LakehouseError("FAILED_PRECONDITION", `The drop is ${row.state}, so it has no rows to retract.`);
      const value = { schema: table.schema, table: table.table, loadId: row.id, retract: true };
      await driver.run({ project: row.project, work: { case: "load", value } }, call);
      await markRetracted(database, row.id);
      return { load: loadMessage({ ...row, state: "retracted" }, caller) };
    },
  };
}
