import type { ErasureService, PreviewErasureRequest, RowsToErase } from "@lakehouse/proto/v1";
import type { Call, Handlers } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { describeCaller, named } from "@lakehouse/statements";
import { enqueue, jobMessage } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { requireChoices } from "./choices.ts";
import { eraseJob } from "./job.ts";
import { countRows } from "./rows.ts";
import { blockedBy, erasing, given, holdsOn, nameOf } from "./scope.ts";

const maxTables = 100;

export function erasureHandlers(maintenance: Maintenance): Handlers<typeof ErasureService> {
  return {
    previewErasure: async (asked, call) => preview(maintenance, await withDerived(maintenance, asked, call), call),

    async createErasure(asked, call) {
      const request = await withDerived(maintenance, asked, call);
      // Preview first, so that a bad condition gets a full error. The job's stored errors may not quote it.
      const { holds, tables, ...known } = await preview(maintenance, request, call);
      if (holds.length > 0) throw blockedBy(holds);
      requireChoices(request, known);
      const caller = await describeCaller(maintenance, request.project, call);
      const id = crypto.randomUUID();
      await erasing(maintenance).beginErasure({ id, erasure: request }, call);
      const [schema = "", table = ""] = tables[0]?.table.split(".") ?? [];
      const { removeOriginals, removeLiterals } = request;
      // The target is "erasures", not the table, whose writers would see the job and the other tables it names.
      const job = await enqueue(maintenance.database, eraseJob, {
        id,
        project: caller.project.name,
        table: { target: "erasures", schema, table },
        requester: caller,
        request: { id, removeOriginals, removeLiterals },
      });
      return { job: jobMessage(job) };
    },
  };
}

/** From here on, a derived table is one of the request's, with a condition of its own. */
async function withDerived<Request extends Pick<PreviewErasureRequest, "project" | "tables" | "eraseDerived">>(
  maintenance: Maintenance,
  request: Request,
  call: Call,
): Promise<Request> {
  const { project, tables, eraseDerived } = request;
  if (tables.length === 0 || tables.length > maxTables)
    throw new LakehouseError("INVALID_REQUEST", `An erasure takes from 1 to ${maxTables} tables.`);
  if (!eraseDerived) return request;
  const derived = await erasing(maintenance).findDerivedRows({ project, tables }, call);
  return { ...request, tables: [...tables, ...derived.tables] };
}

async function preview(
  maintenance: Maintenance,
  { project, tables }: { project: string; tables: RowsToErase[] },
  call: Call,
) {
  const counts = await Array.fromAsync(tables, (value) =>
    countRows(maintenance, project, { step: { case: "preview", value } }, call),
  );
  const names = tables.map(({ schema, table }) => ({ schema, table }));
  const answer = await erasing(maintenance).previewScope({ project, tables: names }, call);
  const { views, copies, hiddenCopyCount, ...scope } = given(answer.scope);
  return {
    tables: scope.tables.map((table, index) => ({ table: nameOf(table), rowCount: BigInt(counts[index]?.rows ?? 0) })),
    materializedViews: views.filter(({ hidden }) => !hidden).map(nameOf),
    hiddenMaterializedViewCount: views.filter(({ hidden }) => hidden).length,
    copies,
    hiddenCopyCount,
    hasOriginals: answer.hasOriginals,
    hasLiterals: answer.hasLiterals,
    holds: await holdsOn(maintenance, named(scope.project).name, [...scope.tables, ...views]),
    warnings: [...answer.warnings, ...counts.flatMap(({ warnings }) => warnings)],
  };
}
