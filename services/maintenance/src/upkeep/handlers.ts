import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { releasePin, takePin } from "@lakehouse/ducklake/pins";
import type { HoldService, MaintenanceService } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql/quote";
import { type Caller, describeCaller, mayWrite, requireWritingToken } from "@lakehouse/statements/caller";
import { keptTables, type Table, upkeepOf } from "../compaction/tables.ts";
import { jobMessage } from "../jobs/messages.ts";
import { enqueue, type JobRecord } from "../jobs/records.ts";
import type { Maintenance } from "../maintenance.ts";
import { compactionDue, mayExpire } from "./due.ts";
import { maintainJob, tidyJob } from "./pass.ts";

export function passHandlers(maintenance: Maintenance): Pick<Handlers<typeof MaintenanceService>, "maintain"> {
  const { database } = maintenance;
  return {
    async maintain({ project: given, schema, table }, call) {
      const caller = await describeCaller(maintenance, given, call);
      requireWritingToken(caller);
      const project = caller.project.name;
      const { tables } = await keptTables(maintenance, project);
      const order = { project, requester: caller };
      const jobs: JobRecord[] = [];
      const queue = async (table: Table, whole: boolean) =>
        jobs.push(await enqueue(database, maintainJob, { ...order, table, request: { whole } }));

      if (schema || table) await queue(findTable(caller, tables, foldName(schema), foldName(table)), true);
      else if (caller.administrator) {
        for (const due of (await compactionDue(maintenance, project, tables)).keys()) await queue(due, false);
        jobs.push(await enqueue(database, tidyJob, { ...order, request: { queueTables: false } }));
      } else {
        if (!caller.writer && !caller.tables.some(({ writable }) => writable))
          throw new LakehouseError(
            "PERMISSION_DENIED",
            "You may write no table in this project, so you may maintain none.",
          );
        const own = tables.filter(({ target }) => mayWrite(caller, target));
        const due = [...(await compactionDue(maintenance, project, own)).keys(), ...own.filter(mayExpire)];
        for (const each of new Map(due.map((it) => [it.target, it])).values()) await queue(each, true);
      }
      return { jobs: jobs.map(jobMessage) };
    },
  };
}

function findTable(caller: Caller, tables: Table[], schema: string, table: string): Table {
  const found = tables.find((each) => !each.dropped && each.schema === schema && each.table === table);
  if (found && (caller.administrator || mayWrite(caller, found.target))) return found;
  const name = `${schema}.${table}`.slice(0, 200);
  if (found && caller.tables.some(({ target }) => target === found.target))
    throw new LakehouseError("PERMISSION_DENIED", `You may read "${name}", but only its writers may maintain it.`);
  throw new LakehouseError("TABLE_NOT_FOUND", `There is no table "${name}" that you may maintain.`);
}

export function holdHandlers(maintenance: Maintenance): Handlers<typeof HoldService> {
  const { ledger } = maintenance;
  const catalog = upkeepOf(maintenance);
  return {
    async createHold(request, call) {
      const { project, tableId, hold } = await catalog.allowHold({ request }, call);
      if (!hold) throw new Error("Catalog described no hold.");
      const pinned = { tableId: Number(tableId), snapshotId: Number(hold.version) };
      const { createdAt } = await takePin(ledger, project, { ...hold, ...pinned, kind: "hold" });
      return { hold: { ...hold, createTime: timestampFromDate(createdAt) } };
    },
    async releaseHold(request, call) {
      for (const id of (await catalog.allowRelease({ request }, call)).pinIds) await releasePin(ledger, id);
      return {};
    },
    listHolds: async (request, call) => (await catalog.describeHolds({ request }, call)).page ?? {},
  };
}
