import type { LoadWork } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { decideLoad } from "../decide/loads.ts";
import { idempotencyOf } from "../planning/idempotency.ts";
import type { Work, WorkKind } from "../planning/work.ts";
import { actingFor, idempotencyOfLoad } from "./acting.ts";

export const loadWork: WorkKind<LoadWork> = (load, { project, statementId, idempotencyKey }, catalog) => ({
  known: loadFacts(load),
  authenticate: actingFor(catalog, project, load).authenticate,
  prepare: (caller) => ({
    idempotency: load.source
      ? idempotencyOfLoad(load.loadId)
      : idempotencyOf(caller, idempotencyKey, [load.schema, load.table, load.mode, load.keys, load.checksum]),
    decide: (asker) => decideLoad(asker, statementId, load),
  }),
});

export function loadFacts(load: {
  schema: string;
  table: string;
  mode: WriteMode;
  fileName?: string;
  checksum?: string;
  source?: string;
  loadId?: string;
  retract?: boolean;
}): Work["known"] {
  const mode = (
    Object.entries(WriteMode).find(([, value]) => value && value === load.mode)?.[0] ?? "append"
  ).toLowerCase();
  const { fileName = "a file", checksum, source, loadId } = load;
  if (load.retract) {
    const sql = `-- Retract the load ${JSON.stringify(loadId)} from ${JSON.stringify(`${load.schema}.${load.table}`)}`;
    return { action: "lakehouse.statement.retract", sql, details: { loadId } };
  }
  return {
    action: "lakehouse.statement.load",
    sql: `-- Load ${JSON.stringify(fileName)} into ${JSON.stringify(`${load.schema}.${load.table}`)} (${mode})`,
    details: { ...(checksum && { checksum }), ...(source && { source, loadId }) },
  };
}
