/** Who sees what of a materialized view. Pure. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { MaterializedViewSchema } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { RefreshOutcome, RefreshSchedule } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { LakehouseError, reasons } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { actsAs, mayRead, mayWrite, oversees } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import type { ProjectCaller } from "../../core/service/requests.ts";
import { type Failure, type Outcome, placeOf, type Schedule, type ViewRecord, type Views } from "./records.ts";

export const schedules: Record<Schedule, RefreshSchedule> = {
  manual: RefreshSchedule.MANUAL,
  hourly: RefreshSchedule.HOURLY,
  daily: RefreshSchedule.DAILY,
  weekly: RefreshSchedule.WEEKLY,
  on_change: RefreshSchedule.ON_CHANGE,
};

const outcomes: Record<Outcome, RefreshOutcome> = {
  rebuilt: RefreshOutcome.REBUILT,
  skipped: RefreshOutcome.SKIPPED,
  failed: RefreshOutcome.FAILED,
};

export function seesView({ context, caller }: ProjectCaller, view: ViewRecord): boolean {
  const place = placeOf(context, view);
  return !!place && (oversees(caller) || actsAs(caller, view.owner_id) || mayRead(caller, place.schema, place.name));
}

/** Whether the caller may write the view's table. An empty `table` asks for write on the whole schema. */
export function writesView({ context, caller }: ProjectCaller, view: ViewRecord, table = view.table): boolean {
  const schema = placeOf(context, view)?.schema;
  return (
    !!schema && mayWrite(caller, schema, table) && !effectivePolicyFor(caller, context.project, schema, [view.table])
  );
}

export function findView(asking: ProjectCaller, views: Views, { schema, name }: { schema: string; name: string }) {
  const view = views.values().find((each) => each.schema === foldName(schema) && each.table === foldName(name));
  if (view && seesView(asking, view)) return view;
  throw new LakehouseError("NOT_FOUND", `There is no materialized view "${schema}.${name}" that you may see.`, {
    hint: "`lakehouse matview list` lists yours.",
  });
}

/** Redacts a failure for anyone but the principal it ran as: a message can quote rows, and a hint name tables. */
export function forOthers({ reason, message, hint }: Failure): Failure {
  const { code, meaning } = reasons[reason];
  if (code !== "INVALID_ARGUMENT") return { reason, message, hint: code === "NOT_FOUND" ? "" : hint };
  return { reason, message: meaning, hint: "The view's owner sees the details with `lakehouse matview show`." };
}

export function viewMessage(asking: ProjectCaller, view: ViewRecord): MessageInitShape<typeof MaterializedViewSchema> {
  const { governance, caller } = asking;
  const time = (date: Date | null) => (date ? timestampFromDate(date) : undefined);
  const inside = oversees(caller) || actsAs(caller, view.owner_id) || writesView(asking, view);
  const error = view.error && (actsAs(caller, view.error.ranAs ?? null) ? view.error : forOthers(view.error));
  return {
    schema: view.schema,
    name: view.table,
    refresh: schedules[view.refresh],
    owner: actorById(governance, view.owner_id)?.name ?? "",
    outcome: view.outcome ? outcomes[view.outcome] : undefined,
    refreshTime: time(view.tried_at),
    rebuildTime: time(view.built_at),
    createTime: time(view.created_at),
    ...(inside && { sql: view.sql, error: error ? { ...error, code: reasons[error.reason].code } : undefined }),
  };
}
