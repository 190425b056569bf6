/** Ends a project's upgrade in one change of governance, so that its protection and its exceptions begin together. */
import type { Queryable } from "@lakehouse/database";
import { recordAct } from "../../core/audit/records.ts";
import { mayRead } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { policiesFor } from "../../core/governance/effective-policy.ts";
import { inheritedPolicies } from "../../core/governance/inherited-policies.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { Actor } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { everyRelation, fullName, type Place } from "../../core/guard/resolve.ts";
import { untracedStep } from "../../core/lineage/lineage.ts";
import { type Catalog, openContext } from "../../core/service/index.ts";
import { raiseCounter } from "../../core/store/governance-store.ts";
import { readViews } from "../materialized-views/records.ts";
import { writesAfter } from "./writes.ts";

/** It does nothing if a commit has been applied that the replay has yet to see. */
export async function finish(catalog: Catalog, name: string, traced: number): Promise<void> {
  // The replay raised no counter, so the cached state lacks its lineage.
  await raiseCounter(catalog.database);
  await catalog.database.transaction(async (transaction) => {
    const governance = await catalog.store.beginChange(transaction);
    const lock = "SELECT FROM catalog.projects WHERE name = $1 AND traced_id = $2 FOR NO KEY UPDATE";
    const project = governance.projects.get(name);
    if (!project || (await transaction.query(lock, [name, traced])).length === 0) return;
    if ((await writesAfter(transaction, name, traced, Number.MAX_SAFE_INTEGER)).length > 0) return;
    await transaction.query("UPDATE catalog.projects SET traced_id = NULL WHERE name = $1", [name]);
    await transaction.query("DELETE FROM catalog.unlogged_versions WHERE schema_id = ANY($1)", [
      [...project.schemasById.keys()],
    ]);
    const context = await openContext(catalog, governance, { ...project, isUpgrading: false });
    await saveReport(transaction, context);
    const details = await acceptNarrowed(transaction, context);
    await recordAct(transaction, undefined, { action: "lakehouse.project.upgrade", project: name, details });
  });
}

async function saveReport(transaction: Queryable, context: ProjectContext): Promise<void> {
  const rows = everyRelation(context).flatMap(({ schema, name }) => {
    const policies = inheritedPolicies(context.project, schema, name);
    const filters = policies.filter(({ filter }) => filter);
    const row = {
      schema_id: schema.id,
      table_name: name,
      masked_columns: [...new Set(policies.flatMap(({ masks }) => masks.map(({ column }) => column)))].sort(),
      filtered: filters.some(({ inherited }) => !inherited?.fallback),
      held: filters.some(({ inherited }) => inherited?.fallback),
      traced: !schema.lineages.get(name)?.columns.some(({ steps }) => steps.includes(untracedStep)),
    };
    return policies.length > 0 || !row.traced ? [row] : [];
  });
  await transaction.query(
    "INSERT INTO catalog.upgraded_tables SELECT * FROM json_populate_recordset(NULL::catalog.upgraded_tables, $1)",
    [JSON.stringify(rows)],
  );
}

/** Lets the service accounts and materialized views that a table's own policy narrows go on, and gives their names. */
async function acceptNarrowed(transaction: Queryable, context: ProjectContext) {
  const { governance, project } = context;
  const places = everyRelation(context);
  const narrows = (actor: Actor, { schema, name }: Place): boolean =>
    policiesFor(actor, project, schema, [name]).some(({ inherited }) => !inherited);
  const rows = await transaction.query<{ id: string; names: string[] }>(
    `SELECT principal_id AS id, array_agg(DISTINCT source) AS names FROM catalog.audit_records, unnest(tables_behind) source
     WHERE project = $1 AND tables_written <> '{}' GROUP BY 1`,
    [project.name],
  );
  const behindViews = new Map(rows.map(({ id, names }) => [id, names]));
  const reaches = (actor: Actor, place: Place): boolean =>
    mayRead(actor, place.schema, place.name) || !!behindViews.get(actor.id)?.includes(fullName(place));
  const accounts = [...governance.principals.values()].filter(
    (each) => each.kind === "service_account" && places.some((place) => reaches(each, place) && narrows(each, place)),
  );
  const views = [...(await readViews(transaction, project.name)).values()].filter(({ owner_id, reads }) => {
    const owner = actorById(governance, owner_id);
    return (
      owner && places.some((place) => reads.includes(targetKey(place.schema, place.name)) && narrows(owner, place))
    );
  });
  await transaction.query(
    `WITH accounts AS (UPDATE catalog.principals SET accepts_narrowed = true WHERE id = ANY($1))
     UPDATE catalog.materialized_views SET accepts_narrowed = true WHERE schema_id || '.' || table_name = ANY($2)`,
    [accounts.map(({ id }) => id), views.map(({ target }) => target)],
  );
  return {
    acceptsNarrowed: [...accounts.map(({ name }) => name), ...views.map(({ schema, table }) => `${schema}.${table}`)],
  };
}
