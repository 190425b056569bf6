/** CREATE, ALTER and DROP MATERIALIZED VIEW, by the API's commands, and SHOW CREATE. */
import { create } from "@bufbuild/protobuf";
import type { TableShape } from "@lakehouse/ducklake";
import { CronSchema, RefreshSchedule } from "@lakehouse/proto/v1";
import { enumValue } from "@lakehouse/rpc";
import { type Column, quoteName, quoteText } from "@lakehouse/sql";
import { newTarget } from "../../core/decide/targets.ts";
import { targetKey } from "../../core/governance/names.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import {
  type Acted,
  type Acting,
  type ActionHandlers,
  type ActionOf,
  unlessMissing,
} from "../../core/service/actions.ts";
import type { Feature } from "../../core/service/index.ts";
import { createMaterializedView, deleteMaterializedView, updateMaterializedView } from "./definitions.ts";
import { readViews } from "./records.ts";
import { cronOf } from "./schedule.ts";
import { seesSql } from "./sight.ts";

type Defining = ActionOf<"createMaterializedView" | "alterMaterializedView">;

export const viewActions: ActionHandlers = {
  async createMaterializedView(acting, action) {
    const { context, caller } = acting;
    const { ifExists, sql, refresh = "manual", acceptsNarrowed = false } = action;
    const place = newTarget({ context, caller, expansion: new Expansion(context) }, [action.schema, action.table]);
    const isView = context.project.materialized?.has(targetKey(place.schema, place.name));
    if (ifExists === "skip" && (isView || place.relation)) return {};
    const request = { ...requestOf({ ...action, refresh }), sql, acceptsNarrowed, replaceTable: false };
    const define = ifExists === "replace" && isView ? updateMaterializedView : createMaterializedView;
    return acted(acting, action, await define(acting, request));
  },

  async alterMaterializedView(acting, action) {
    const result = await updateMaterializedView(acting, requestOf(action)).catch(unlessMissing(action.missingOk));
    return result && acted(acting, action, result);
  },

  dropMaterializedView: (acting, { project, schema, table: name, missingOk }) =>
    deleteMaterializedView(acting, { project, schema, name, ifVersion: "" }).catch(unlessMissing(missingOk)),
};

/** To one who may not see its SQL, it is an ordinary table. */
export const viewDefinition: Feature["definitionOf"] = async ({ database }, asking, { schema, name }) => {
  const view = (await readViews(database, asking.context.project.name)).get(targetKey(schema, name));
  if (!view || !seesSql(asking, view)) return undefined;
  const cron = cronOf(view);
  const turns = cron ? ` ${quoteText(cron.expression)} AT TIME ZONE ${quoteText(cron.timeZone)}` : "";
  const options = `REFRESH ${view.refresh.replace("_", " ").toUpperCase()}${turns}${view.accepts_narrowed ? " ACCEPTS NARROWED" : ""}`;
  return { create: `CREATE MATERIALIZED VIEW ${quoteName(schema.name, name)} ${options} AS ${view.sql}`, clauses: [] };
};

function requestOf({ project, schema, table: name, sql, refresh, cron, acceptsNarrowed }: Defining) {
  return {
    project,
    schema,
    name,
    sql,
    refresh: enumValue(RefreshSchedule, refresh) ?? RefreshSchedule.UNSPECIFIED,
    cron: cron && create(CronSchema, cron),
    acceptsNarrowed,
    ifVersion: "",
  };
}

function acted(
  { context }: Acting,
  action: Defining,
  { columns, warnings }: { columns?: Column[]; warnings: string[] },
): Acted {
  const schema = context.shape.schemas.get(action.schema);
  if (!columns || !schema) return { warnings };
  const build: TableShape = {
    kind: "table",
    // No table of DuckLake's has a negative id.
    id: schema.relations.get(action.table)?.id ?? -2 - context.shape.byId.size,
    schema,
    name: action.table,
    comment: null,
    columns: columns.map((column, id) => ({ ...column, id, nullable: true, default: null, comment: null })),
    partitionKeys: [],
    constraints: [],
    holdsTemplateTokens: false,
  };
  return { warnings, build };
}
