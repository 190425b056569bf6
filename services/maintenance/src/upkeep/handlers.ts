import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { releasePin, takePin } from "@lakehouse/ducklake";
import type { HoldService, MaintenanceService } from "@lakehouse/proto/v1";
import type { Handlers } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { keptTables, type Table, upkeepOf } from "../compaction/tables.ts";
import { enqueue, type JobRecord, jobMessage } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { compactionDue, mayExpire } from "./due.ts";
import { maintainJob, tidyJob } from "./pass.ts";

export function passHandlers(maintenance: Maintenance): Pick<Handlers<typeof MaintenanceService>, "maintain"> {
  const { database } = maintenance;
  return {
    async maintain({ project: given, schema, table }, call) {
      const work = { case: "pass", value: { schema, table } } as const;
      const allowed = await maintenance.callers.authorizeWork({ project: given, work }, call);
      const { project } = allowed;
      const { tables } = await keptTables(maintenance, project);
      const order = { project, requester: allowed };
      const jobs: JobRecord[] = [];
      const queue = async (table: Table, whole: boolean) =>
        jobs.push(await enqueue(database, maintainJob, { ...order, table, request: { whole } }));

      const own = tables.filter(({ target }) => allowed.targets.includes(target));
      if (schema || table) {
        const named = own.find(({ dropped }) => !dropped);
        if (!named) throw new LakehouseError("TABLE_NOT_FOUND", "The table has been dropped or renamed.");
        await queue(named, true);
      } else if (allowed.wholeProject) {
        for (const due of (await compactionDue(maintenance, project, tables)).keys()) await queue(due, false);
        jobs.push(await enqueue(database, tidyJob, { ...order, request: { queueTables: false } }));
      } else {
        const due = [...(await compactionDue(maintenance, project, own)).keys(), ...own.filter(mayExpire)];
        for (const each of new Map(due.map((it) => [it.target, it])).values()) await queue(each, true);
      }
      return { jobs: jobs.map(jobMessage) };
    },
  };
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
    },
    listHolds: async (request, call) => (await catalog.describeHolds({ request }, call)).page ?? {},
  };
}
