/** Creates, shows, changes and removes materialized views. Maintenance builds them. */

import {
  type CreateMaterializedViewRequest,
  type DeleteMaterializedViewRequest,
  MaterializedViewService,
  RefreshSchedule,
  type UpdateMaterializedViewRequest,
} from "@lakehouse/proto/v1";
import { type Call, enumWord, pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Cron } from "@lakehouse/sql";
import { nothingToDo } from "../../core/decide/decision.ts";
import { refuseIfNarrowed, withLineage } from "../../core/decide/protection.ts";
import { alreadyExists } from "../../core/decide/targets.ts";
import { actsAs, denied } from "../../core/governance/access.ts";
import { targetKey } from "../../core/governance/names.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { commandHandlers, type Fields, type ProjectChanging, projectCommand } from "../../core/service/commands.ts";
import { inProject, type ProjectCaller, requireVersion, servePart } from "../../core/service/index.ts";
import { type Staleness, staleViews } from "./lag.ts";
import { guardView } from "./query.ts";
import { readViews, type ViewRecord, type Views } from "./records.ts";
import { cronOf, reschedule, type Scheduled } from "./schedule.ts";
import { definitionOf, findView, seesView, viewMessage, writesView } from "./sight.ts";

type Named = { project: string; schema: string; name: string };
type Editing = ProjectChanging & { views: Views };

const thisView = "WHERE schema_id = $1 AND table_name = $2";

function scheduleOf({ refresh, cron }: { refresh: RefreshSchedule; cron?: Cron }, present: Scheduled): Scheduled {
  const word = refresh ? enumWord(RefreshSchedule, refresh) : undefined;
  if (refresh && !word) throw new LakehouseError("INVALID_REQUEST", "There is no such schedule.");
  return reschedule(present, word, cron);
}

/** Whoever sets the SQL becomes the owner, so nobody's SQL runs with another's rights. */
async function setSql(editing: Editing, { schema, name }: Named, sql: string, acceptsNarrowed: boolean) {
  const { context, caller, transaction, views } = editing;
  if (sql.includes("\0")) throw new LakehouseError("INVALID_REQUEST", "The SQL can't hold a NUL character.");
  const asker = { context, caller, expansion: new Expansion(context) };
  const { place, columns, reads, trace } = await guardView(asker, views, { schema, table: name, sql });
  if (!acceptsNarrowed) refuseIfNarrowed(asker.expansion, "this materialized view");
  await transaction.query(
    `INSERT INTO catalog.materialized_views AS v (schema_id, table_name, owner_id, sql, refresh, reads, has_read, unbuilt_since)
     VALUES ($1, $2, $3, $4, 'manual', $5, $5, now()) ON CONFLICT (schema_id, table_name) DO UPDATE
     SET owner_id = $3, sql = $4, stopped = false, reads = $5, unbuilt_since = now(), defined_at = now(),
       fresh_snapshot_id = CASE WHEN v.sql = $4 THEN v.fresh_snapshot_id END,
       has_read = array(SELECT DISTINCT unnest(v.has_read || $5))`,
    [place.schema.id, place.name, caller.id, sql, reads],
  );
  const { warnings = [] } = withLineage(asker, place, nothingToDo, await trace(), "replaced");
  return { place, columns, warnings };
}

async function setOptions(editing: Editing, named: Named, options: Scheduled & { accepts_narrowed: boolean }) {
  const view = findView(editing, await readViews(editing.transaction, editing.context.project.name), named);
  const text = `UPDATE catalog.materialized_views SET refresh = $3, cron = $4, accepts_narrowed = $5 ${thisView}`;
  const { refresh, cron, accepts_narrowed } = options;
  await editing.transaction.query(text, [view.schema_id, view.table, refresh, cron, accepts_narrowed]);
  return viewMessage(
    editing.catalog,
    editing,
    { ...view, ...options },
    await staleViews(editing.transaction, view.project),
  );
}

function requireSchemaWriter(asking: ProjectCaller, view: ViewRecord): void {
  if (writesView(asking, view, "")) return;
  throw denied(
    `That takes write on the schema "${view.schema}", and no policy that restricts "${view.table}" for you.`,
  );
}

function viewCommand<Request extends Named, Result>(
  verb: string,
  work: (editing: Editing, request: Request) => Promise<Result>,
) {
  return projectCommand(
    ({ schema, name }: Request) => ({
      action: `lakehouse.materialized_view.${verb}`,
      target: `${schema}.${name}`.toLowerCase(),
    }),
    async (changing, request) =>
      work({ ...changing, views: await readViews(changing.transaction, changing.context.project.name) }, request),
  );
}

export const createMaterializedView = viewCommand(
  "create",
  async (editing, request: Fields<CreateMaterializedViewRequest>) => {
    const schedule = scheduleOf(request, { refresh: "manual", cron: null });
    const { acceptsNarrowed } = request;
    const { place, columns, warnings } = await setSql(editing, request, request.sql, acceptsNarrowed);
    if (editing.views.has(targetKey(place.schema, place.name))) {
      throw new LakehouseError("ALREADY_EXISTS", `There is already a materialized view "${fullName(place)}".`, {
        hint: "Change that one, or choose another name.",
      });
    }
    if (place.relation && !request.replaceTable)
      throw alreadyExists(place).with({ hint: "Choose another name, or ask for the view to replace the table." });
    editing.act.details = { sql: request.sql, refresh: schedule.refresh, ...cronOf(schedule), acceptsNarrowed };
    const named = { ...request, schema: place.schema.name };
    return {
      view: await setOptions(editing, named, { ...schedule, accepts_narrowed: acceptsNarrowed }),
      columns,
      warnings,
    };
  },
);

export const updateMaterializedView = viewCommand(
  "update",
  async (editing, request: Fields<UpdateMaterializedViewRequest>) => {
    const view = findView(editing, editing.views, request);
    requireSchemaWriter(editing, view);
    requireVersion(editing.catalog, request, definitionOf(view));
    const { sql, acceptsNarrowed = view.accepts_narrowed } = request;
    if (sql === undefined && !request.refresh && !request.cron && request.acceptsNarrowed === undefined)
      throw new LakehouseError("INVALID_REQUEST", "Give new SQL, a new schedule, or both.");
    const schedule = scheduleOf(request, view);
    const { columns, warnings = [] } = sql === undefined ? {} : await setSql(editing, request, sql, acceptsNarrowed);
    editing.act.details = {
      sql,
      refresh: schedule.refresh,
      ...cronOf(schedule),
      acceptsNarrowed: request.acceptsNarrowed,
    };
    return {
      view: await setOptions(editing, request, { ...schedule, accepts_narrowed: acceptsNarrowed }),
      columns,
      warnings,
    };
  },
);

export const deleteMaterializedView = viewCommand(
  "delete",
  async (editing, request: Fields<DeleteMaterializedViewRequest>) => {
    const { caller, transaction } = editing;
    const view = findView(editing, editing.views, request);
    if (!caller.administrator && !actsAs(caller, view.owner_id)) requireSchemaWriter(editing, view);
    requireVersion(editing.catalog, request, definitionOf(view));
    await transaction.query(`DELETE FROM catalog.materialized_views ${thisView}`, [view.schema_id, view.table]);
  },
);

export const viewApi = servePart(MaterializedViewService, { callers: ["gateway"] }, (catalog) => {
  async function look(project: string, call: Call): Promise<[ProjectCaller, Views, Staleness]> {
    const asking = await inProject(catalog, call, project);
    const { name } = asking.context.project;
    return [asking, await readViews(catalog.database, name), await staleViews(catalog.database, name)];
  }

  return {
    ...commandHandlers(catalog, { createMaterializedView, updateMaterializedView, deleteMaterializedView }),

    async getMaterializedView(request, call) {
      const [asking, views, stale] = await look(request.project, call);
      return { view: viewMessage(catalog, asking, findView(asking, views, request), stale) };
    },

    async listMaterializedViews(request, call) {
      const [asking, views, stale] = await look(request.project, call);
      const visible = views.values().filter((view) => seesView(asking, view));
      const { items, nextPageToken } = pageByKey(request, visible, ({ schema, table }) => `${schema}.${table}`);
      return { views: items.map((view) => viewMessage(catalog, asking, view, stale)), nextPageToken };
    },
  };
});
