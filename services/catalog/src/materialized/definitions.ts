/** Creates, shows, changes and removes materialized views. Maintenance passes these calls on, and starts the jobs. */
import type { MaterializedViewService, RefreshSchedule } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Call, Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { alreadyExists } from "../decide/targets.ts";
import { copyWarnings } from "../decide/writes.ts";
import { actsAs, denied } from "../governance/access.ts";
import { type Changing, changeProject, inProject, type ProjectCaller } from "../governance/requests.ts";
import { Expansion } from "../guard/expansion.ts";
import { fullName } from "../guard/resolve.ts";
import { targetKey } from "../loading/rules.ts";
import { guardView } from "./query.ts";
import { readViews, type Schedule, type ViewRecord, type Views } from "./records.ts";
import { findView, schedules, seesView, viewMessage, writesView } from "./sight.ts";

type Named = { project: string; schema: string; name: string };
type Editing = ProjectCaller & Changing & { views: Views };

const thisView = "WHERE schema_id = $1 AND table_name = $2";

function scheduleOf(given: RefreshSchedule, otherwise: Schedule): Schedule {
  const schedule = given ? Object.entries(schedules).find(([, value]) => value === given)?.[0] : otherwise;
  if (!schedule) throw new LakehouseError("INVALID_REQUEST", "There is no such schedule.");
  return schedule as Schedule;
}

/** Whoever sets the SQL becomes the owner, so nobody's SQL runs with another's rights. */
async function setSql(editing: Editing, { schema, name }: Named, sql: string) {
  const { lake, caller, transaction, views } = editing;
  if (sql.includes("\0")) throw new LakehouseError("INVALID_REQUEST", "The SQL can't hold a NUL character.");
  const asker = { lake, caller, expansion: new Expansion(lake) };
  const { place, reads } = await guardView(asker, views, { schema, table: name, sql });
  await transaction.query(
    `INSERT INTO catalog.materialized_views AS v (schema_id, table_name, owner_id, sql, refresh, reads, has_read)
     VALUES ($1, $2, $3, $4, 'manual', $5, $5) ON CONFLICT (schema_id, table_name) DO UPDATE
     SET owner_id = $3, sql = $4, stopped = false, reads = $5,
       has_read = array(SELECT DISTINCT unnest(v.has_read || $5))`,
    [place.schema.id, place.name, caller.id, sql, reads],
  );
  return { place, warnings: copyWarnings(asker, place) };
}

async function setSchedule(editing: Editing, named: Named, refresh: Schedule) {
  const view = findView(editing, await readViews(editing.transaction, editing.lake.project.name), named);
  const text = `UPDATE catalog.materialized_views SET refresh = $3 ${thisView}`;
  await editing.transaction.query(text, [view.schema_id, view.table, refresh]);
  return viewMessage(editing, { ...view, refresh });
}

function requireSchemaWriter(asking: ProjectCaller, view: ViewRecord): void {
  if (writesView(asking, view, "")) return;
  throw denied(`That takes write on the schema "${view.schema}", and no policy that narrows "${view.table}" for you.`);
}

export function viewHandlers(catalog: Catalog): Handlers<typeof MaterializedViewService> {
  function edit<T>(verb: string, { project, schema, name }: Named, call: Call, work: (editing: Editing) => Promise<T>) {
    const act = { action: `lakehouse.materialized_view.${verb}`, project, target: `${schema}.${name}`.toLowerCase() };
    return changeProject(catalog, call, act, async (changing) =>
      work({ ...changing, views: await readViews(changing.transaction, changing.lake.project.name) }),
    );
  }

  async function look(project: string, call: Call): Promise<[ProjectCaller, Views]> {
    const asking = await inProject(catalog, call, project);
    return [asking, await readViews(catalog.database, asking.lake.project.name)];
  }

  return {
    createMaterializedView: (request, call) =>
      edit("create", request, call, async (editing) => {
        const refresh = scheduleOf(request.refresh, "manual");
        const { place, warnings } = await setSql(editing, request, request.sql);
        if (editing.views.has(targetKey(place.schema, place.name))) {
          throw new LakehouseError("ALREADY_EXISTS", `There is already a materialized view "${fullName(place)}".`, {
            hint: "Use `lakehouse matview update`.",
          });
        }
        if (place.relation && !request.replaceTable)
          throw alreadyExists(place).with({ hint: "With --replace-table, the view replaces its rows." });
        editing.act.details = { sql: request.sql, refresh };
        return { view: await setSchedule(editing, { ...request, schema: place.schema.name }, refresh), warnings };
      }),

    updateMaterializedView: (request, call) =>
      edit("update", request, call, async (editing) => {
        const view = findView(editing, editing.views, request);
        requireSchemaWriter(editing, view);
        const { sql } = request;
        if (sql === undefined && !request.refresh)
          throw new LakehouseError("INVALID_REQUEST", "Give new SQL, a new schedule, or both.");
        const refresh = scheduleOf(request.refresh, view.refresh);
        const warnings = sql === undefined ? [] : (await setSql(editing, request, sql)).warnings;
        editing.act.details = { sql, refresh };
        return { view: await setSchedule(editing, request, refresh), warnings };
      }),

    deleteMaterializedView: (request, call) =>
      edit("delete", request, call, async (editing) => {
        const { caller, transaction } = editing;
        const view = findView(editing, editing.views, request);
        if (!caller.administrator && !actsAs(caller, view.owner_id)) requireSchemaWriter(editing, view);
        await transaction.query(`DELETE FROM catalog.materialized_views ${thisView}`, [view.schema_id, view.table]);
        return {};
      }),

    async getMaterializedView(request, call) {
      const [asking, views] = await look(request.project, call);
      return { view: viewMessage(asking, findView(asking, views, request)) };
    },

    async listMaterializedViews(request, call) {
      const [asking, views] = await look(request.project, call);
      const visible = views.values().filter((view) => seesView(asking, view));
      const { items, nextPageToken } = pageByKey(request, visible, ({ schema, table }) => `${schema}.${table}`);
      return { views: items.map((view) => viewMessage(asking, view)), nextPageToken };
    },

    refreshMaterializedView: () => Promise.reject(new LakehouseError("UNIMPLEMENTED", "Maintenance answers this.")),
  };
}
