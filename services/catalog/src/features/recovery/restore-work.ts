/** Plans the commits by which a table or a schema comes back from a backup. */

import { macroSuffix, type RelationShape, type TableShape, type ViewShape } from "@lakehouse/ducklake";
import type { RestoreWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Constraint, foldName, quoteName, quoteText } from "@lakehouse/sql";
import { createTableSteps } from "../../core/decide/columns.ts";
import { enforced } from "../../core/decide/constraints.ts";
import { type Asker, change, definition, nothingToDo, type WriteDecision } from "../../core/decide/decision.ts";
import { checkLayerName } from "../../core/decide/layers.ts";
import { withLineage } from "../../core/decide/protection.ts";
import { alreadyExists, engineName, targetOf } from "../../core/decide/targets.ts";
import { denied } from "../../core/governance/access.ts";
import { actorById } from "../../core/governance/actors.ts";
import { isRaw } from "../../core/governance/layout.ts";
import { refuseOnMount } from "../../core/governance/remotes.ts";
import type { SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { type Place, placeIn } from "../../core/guard/resolve.ts";
import { definitionOf, storedViewSql } from "../../core/guard/view-definition.ts";
import { authenticateMaintenance } from "../../core/identity/impersonation.ts";
import { idempotencyOf } from "../../core/service/idempotency.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { staged } from "../loading/decide-load.ts";
import { type Origin, restoredLineage } from "./restored-lineage.ts";
import { findRestore, type Restore, requesterOf, stagingPrefix, targetSchema } from "./restores.ts";
import { originalOf, type SavedRules } from "./saved-rules.ts";

export const restoreWork: WorkKind<RestoreWork> = ({ restoreId, part, origin }, _, { database }) => {
  const relation: RelationShape | undefined = part.case === "relation" ? JSON.parse(part.value) : undefined;
  const what = relation ? `the ${relation.kind} ${JSON.stringify(relation.name)}` : "a schema";
  return {
    known: { action: "lakehouse.statement.restore", sql: `-- Restore ${what} from a backup`, details: { restoreId } },
    unlimited: true,
    async authenticate(governance, call) {
      await authenticateMaintenance(governance, call);
      return requesterOf(governance, await findRestore(database, restoreId));
    },
    prepare: (caller) => ({
      idempotency: idempotencyOf(caller, `restore ${restoreId} ${relation?.id ?? part.case}`, []),
      async decide(asker) {
        const restore = await findRestore(database, restoreId);
        if (restore.project !== asker.context.project.name) throw denied("The restore is of another project.");
        if (relation) return createRelation(asker, restore, relation, origin);
        if (restore.new_table || !part.case) throw denied("The restore is of one table.");
        if (part.case === "savedRules") return createSchema(asker, restore, JSON.parse(part.value));
        const { name: schema } = targetSchema(asker.context.project, restore);
        const value = { schema, change: { case: "comment", value: part.value } } as const;
        return { steps: [{ kind: { case: "alterSchema", value } }], targets: [{ schema, table: "" }] };
      },
    }),
  };
};

function refuseIntoRaw({ project }: ProjectContext, from: string, to: string): void {
  if (isRaw(project, to) && !isRaw(project, from))
    throw denied(
      `The layer "${to}" holds only loads that passed the gate, so only its own tables can be restored there.`,
    );
}

export function requireFreeSchema(context: ProjectContext, from: string, name: string): string {
  if (context.shape.schemas.has(name))
    throw new LakehouseError("ALREADY_EXISTS", `There is already a schema "${name}".`);
  refuseIntoRaw(context, from, name);
  return name;
}

export function freePlace(context: ProjectContext, from: string, schema: SchemaRules, name: string): Place {
  const place = placeIn(context, schema, name);
  if (place.relation) throw alreadyExists(place);
  refuseOnMount(schema);
  refuseIntoRaw(context, from, schema.name);
  if (!name.endsWith(macroSuffix)) checkLayerName(context, place);
  return place;
}

/** The new schema goes to the original's current owner or, if the original is gone, to its owner in the backup. */
function createSchema({ context, caller }: Asker, restore: Restore, saved: SavedRules): WriteDecision {
  const schema = requireFreeSchema(context, restore.schema_name, restore.new_schema);
  const ownerId = originalOf(context.project, saved)?.ownerId ?? saved.schema.owner_id;
  return {
    steps: [definition(`CREATE SCHEMA ${quoteName(context.project.name, schema)}`)],
    targets: [{ schema, table: "" }],
    intent: { ownerId: (actorById(context.governance, ownerId) ?? caller).id },
  };
}

async function createRelation(
  asker: Asker,
  restore: Restore,
  relation: RelationShape,
  origin: string,
): Promise<WriteDecision> {
  const { context } = asker;
  const name = restore.new_table || relation.name;
  const place = freePlace(context, restore.schema_name, targetSchema(context.project, restore), name);
  const targets = [targetOf(place)];
  if (relation.kind === "view") return { ...createView(engineName(asker, place), restore, relation), targets };
  // Only maintenance of an earlier release sends none, and the table must not come back unprotected.
  if (!origin) throw new LakehouseError("UNAVAILABLE", "A table can't be restored until maintenance is upgraded.");
  // So that an erasure of the original lists this copy.
  asker.expansion.read.add(`${restore.schema_name}.${foldName(relation.name)}`);
  const known: Origin = JSON.parse(origin);
  const isLost = !known.isComplete && !known.lineage && !originalOf(context.project, known);
  const warnings = isLost ? [`The backup may not know what "${name}" was built from, so it inherits no policy.`] : [];
  const decision = { ...createTable(engineName(asker, place), restore, relation), targets, warnings };
  return withLineage(
    asker,
    place,
    decision,
    await restoredLineage(context, restore, place, relation, known),
    "replaced",
  );
}

function createTable(name: string, restore: Restore, table: TableShape): Omit<WriteDecision, "targets"> {
  // Maintenance of an earlier release sends none.
  const constraints = (table.constraints ?? []).map((constraint) => redirected(restore, table, constraint));
  return {
    steps: [...createTableSteps(name, { ...table, constraints }), change(`INSERT INTO ${name} FROM ${staged}`)],
    stagedKey: `${stagingPrefix(restore.id)}${table.id}.parquet`,
    constraints: enforced(constraints),
  };
}

/** A foreign key to a table that is restored too refers to the restored one. */
function redirected(restore: Restore, table: TableShape, constraint: Constraint): Constraint {
  if (constraint.kind !== "foreign key" || constraint.references.schema !== restore.schema_name) return constraint;
  const { references } = constraint;
  if (restore.new_table && references.table !== foldName(table.name)) return constraint;
  const restored = { schema: restore.new_schema, table: restore.new_table || references.table };
  return { ...constraint, references: { ...references, ...restored } };
}

/** In a restored schema, its unqualified names mean the restored tables. */
function createView(name: string, restore: Restore, view: ViewShape): Omit<WriteDecision, "targets"> {
  const saved = definitionOf(view);
  if (!saved)
    return { ...nothingToDo, warnings: [`The view "${view.name}" was made outside Lakehouse, and is left out.`] };
  const searchPath = saved.searchPath.map((schema) =>
    !restore.new_table && foldName(schema) === restore.schema_name ? restore.new_schema : schema,
  );
  const comment = view.comment ? [definition(`COMMENT ON VIEW ${name} IS ${quoteText(view.comment)}`)] : [];
  return { steps: [definition(`CREATE VIEW ${name} AS ${storedViewSql({ ...saved, searchPath })}`), ...comment] };
}
