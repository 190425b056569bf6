import { type LoadWork, PlanningService } from "@lakehouse/proto/internal";
import { WriteMode } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";
import { isRaw } from "../../core/governance/layout.ts";
import { dottedName, targetKey } from "../../core/governance/names.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { decideAndRecord } from "../../core/planning/planner.ts";
import type { Fields } from "../../core/service/commands.ts";
import { idempotencyOf } from "../../core/service/idempotency.ts";
import { inProject, servePart, type Work, type WorkKind } from "../../core/service/index.ts";
import { actingFor, idempotencyOfLoad } from "./acting.ts";
import { decideLoad, loadTarget, stagingKey } from "./decide-load.ts";
import { isLoadColumn } from "./raw-loads.ts";

export const loadWork: WorkKind<LoadWork> = (load, { project, statementId, idempotencyKey }, catalog) => ({
  known: loadFacts(load),
  authenticate: actingFor(catalog, project, load).authenticate,
  prepare: (caller) => ({
    idempotency: load.source
      ? idempotencyOfLoad(load.loadId)
      : idempotencyOf(caller, idempotencyKey, [
          load.schema,
          load.table,
          load.mode,
          load.keys,
          load.checksum,
          ...load.sources,
          ...load.copies,
        ]),
    decide: (asker) => decideLoad(asker, statementId, load),
  }),
});

function loadFacts(load: Pick<LoadWork, "schema" | "table" | "mode"> & Partial<Fields<LoadWork>>): Work["known"] {
  const mode = enumWord(WriteMode, load.mode) ?? "append";
  const { fileName = "a file", checksum, source, loadId } = load;
  const written = [dottedName(load.schema, load.table)];
  if (load.retract) {
    const sql = `-- Retract the load ${JSON.stringify(loadId)} from ${JSON.stringify(`${load.schema}.${load.table}`)}`;
    return { action: "lakehouse.statement.retract", sql, written, details: { loadId } };
  }
  return {
    action: "lakehouse.statement.load",
    sql: `-- Load ${JSON.stringify(fileName)} into ${JSON.stringify(`${load.schema}.${load.table}`)} (${mode})`,
    written,
    details: { ...(checksum && { checksum }), ...(source && { source, loadId }) },
  };
}

/** Tells ingest where to stage a load's rows, and which columns they will meet, before it reads the file. */
export const loadPreparationApi = servePart(PlanningService, { callers: ["ingest"] }, (catalog) => ({
  async prepareLoad(request, call) {
    const acting = actingFor(catalog, request.project, request);
    try {
      const { context, caller } = await inProject(acting, call, request.project);
      const { place, kept } = loadTarget({ context, caller, expansion: new Expansion(context) }, request);
      const { name, bucket } = context.project;
      const raw = isRaw(context.project, place.schema.name);
      const columns = kept?.columns.filter((column) => !(raw && isLoadColumn(column)));
      const target = targetKey(place.schema, place.name);
      return { project: { name, bucket }, stagingKey: stagingKey(request.statementId), columns, target, raw };
    } catch (refusal) {
      // An accepted load is audited when it is planned. A refused one is never planned, so audit it here.
      return decideAndRecord(acting, { ...request, attempt: 0 }, call, loadFacts(request), () =>
        Promise.reject(refusal),
      );
    }
  },
}));
