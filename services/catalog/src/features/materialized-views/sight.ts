/** Who sees what of a materialized view. Pure. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { type MaterializedViewSchema, RefreshOutcome, RefreshSchedule } from "@lakehouse/proto/v1";
import { enumValue, timestampOf } from "@lakehouse/rpc";
import { LakehouseError, reasons } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { actsAs, mayRead, mayWrite, oversees } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { policiesFor } from "../../core/governance/effective-policy.ts";
import type { ProjectCaller } from "../../core/service/index.ts";
import { type Catalog, type Definition, versionOf } from "../../core/service/index.ts";
import type { Staleness } from "./lag.ts";
import { type Failure, placeOf, type ViewRecord, type Views } from "./records.ts";
import { cronOf, turnAfter } from "./schedule.ts";

export function seesView({ context, caller }: ProjectCaller, view: ViewRecord): boolean {
  const place = placeOf(context, view);
  return !!place && (oversees(caller) || actsAs(caller, view.owner_id) || mayRead(caller, place.schema, place.name));
}

/** Whether the caller may write the view's table. An empty `table` asks for write on the whole schema. */
export function writesView({ context, caller }: ProjectCaller, view: ViewRecord, table = view.table): boolean {
  const schema = placeOf(context, view)?.schema;
  // A refresh replaces all rows, which an inherited policy doesn't forbid.
  const policies = schema ? policiesFor(caller, context.project, schema, [view.table]) : [];
  return !!schema && mayWrite(caller, schema, table) && policies.every(({ inherited }) => inherited);
}

export function seesSql(asking: ProjectCaller, view: ViewRecord): boolean {
  return oversees(asking.caller) || actsAs(asking.caller, view.owner_id) || writesView(asking, view);
}

export function findView(asking: ProjectCaller, views: Views, { schema, name }: { schema: string; name: string }) {
  const view = views.values().find((each) => each.schema === foldName(schema) && each.table === foldName(name));
  if (view && seesView(asking, view)) return view;
  throw new LakehouseError("NOT_FOUND", `There is no materialized view "${schema}.${name}" that you may see.`, {
    hint: "The list of materialized views has yours.",
  });
}

/** Redacts a failure for anyone but the principal it ran as: a message can quote rows, and a hint name tables. */
export function forOthers({ reason, message, hint }: Failure): Failure {
  const { code, meaning } = reasons[reason];
  if (code !== "INVALID_ARGUMENT") return { reason, message, hint: code === "NOT_FOUND" ? "" : hint };
  return { reason, message: meaning, hint: "The view's owner sees the details on the materialized view." };
}

export function definitionOf(view: ViewRecord): Definition {
  const value = [view.created_at, view.owner_id, view.sql, view.refresh, cronOf(view), view.accepts_narrowed];
  return { name: `the materialized view "${view.schema}.${view.table}"`, value };
}

export function viewMessage(
  catalog: Catalog,
  asking: ProjectCaller,
  view: ViewRecord,
  stale: Staleness,
): MessageInitShape<typeof MaterializedViewSchema> {
  const { governance, caller } = asking;
  const error = view.error && (actsAs(caller, view.error.ranAs ?? null) ? view.error : forOthers(view.error));
  return {
    schema: view.schema,
    name: view.table,
    refresh: enumValue(RefreshSchedule, view.refresh),
    cron: cronOf(view),
    nextRefreshTime: timestampOf(turnAfter(view, new Date())),
    owner: actorById(governance, view.owner_id)?.name ?? "",
    outcome: enumValue(RefreshOutcome, view.outcome),
    acceptsNarrowed: view.accepts_narrowed,
    refreshTime: timestampOf(view.tried_at),
    rebuildTime: timestampOf(view.built_at),
    createTime: timestampOf(view.created_at),
    stale: stale.has(view.target),
    staleSince: timestampOf(stale.get(view.target)),
    version: versionOf(catalog, definitionOf(view)),
    ...(seesSql(asking, view) && {
      sql: view.sql,
      error: error ? { ...error, code: reasons[error.reason].code } : undefined,
    }),
  };
}
