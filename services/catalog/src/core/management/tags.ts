import { PolicyService, type RemoveTagRequest, type SetTagRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { Act } from "../audit/records.ts";
import { addTag } from "../commits/effects.ts";
import { mayRead, oversees, seesSchema } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { appliedTagPolicy } from "../governance/own-policies.ts";
import { tagChange } from "../governance/rule-changes.ts";
import type { Tag } from "../governance/state.ts";
import { misfit } from "../guard/policy.ts";
import { everyRelation, type Occupied } from "../guard/resolve.ts";
import { commandHandlers, type Fields, projectCommand } from "../service/commands.ts";
import { runOrTry } from "../service/dry-runs.ts";
import { inProject, type ProjectCaller, servePart } from "../service/index.ts";
import { announceImpact } from "./impact.ts";
import { checkColumn, existingRelation, managedSchema } from "./managed.ts";

function actOf(action: string, { schema, table, column, tag }: Fields<RemoveTagRequest>): Act {
  return { action, target: foldName(table ? `${schema}.${table}` : schema), details: { tag, column } };
}

/** What the owner should know about a tag that they have just set on these tables. */
export async function warningsFor(
  { context, caller }: ProjectCaller,
  places: Occupied[],
  tag: Tag,
  dryRun: boolean,
): Promise<string[]> {
  const policy = context.project.tagPolicies.get(tag.tag);
  if (!policy) return [`The tag "${tag.tag}" has no policy, so it hides nothing yet.`];
  const applied = appliedTagPolicy(policy, tag);
  if (!applied)
    return [
      `The policy of the tag "${tag.tag}" ${tag.column ? "only filters tagged tables" : "only masks tagged columns"}, so it hides nothing here.`,
    ];
  const warnings: string[] = [];
  for (const place of places) {
    const problem = await misfit(context, place, [applied], caller);
    if (problem) warnings.push(`Readers ${dryRun ? "would be" : "are now"} refused. ${problem.message}`);
  }
  return warnings;
}

export const setTag = projectCommand(
  (request: Fields<SetTagRequest>) => actOf("lakehouse.tag.set", request),
  async (changing, request) => {
    const schema = managedSchema(changing, request.schema, "owner");
    const place = request.table ? existingRelation(changing, schema, request.table) : undefined;
    checkColumn(changing, place, request.column);
    const tag = { tag: validLabel("tag", request.tag), column: foldName(request.column), dormant: false };
    await addTag(changing.transaction, [schema.id, place?.name ?? ""], tag.column, tag.tag);
    const impact = await announceImpact(changing, tagChange(changing.context.project, schema, place?.name ?? "", tag));
    return { schemaId: schema.id, table: place?.name, tag, impact };
  },
);

export const removeTag = projectCommand(
  (request: Fields<RemoveTagRequest>) => actOf("lakehouse.tag.remove", request),
  async (changing, request) => {
    const schema = managedSchema(changing, request.schema, "owner");
    const removed = await changing.transaction.query(
      "DELETE FROM catalog.tags WHERE (schema_id, table_name, column_name, tag) = ($1, $2, $3, $4) RETURNING tag",
      [schema.id, foldName(request.table), foldName(request.column), foldName(request.tag)],
    );
    if (removed.length === 0) throw new LakehouseError("NOT_FOUND", `The tag "${request.tag}" is not set there.`);
  },
);

/** Those on what they may read, and for an overseer all. */
export function visibleTags({ context, caller }: ProjectCaller) {
  return [...context.project.schemas.values()].flatMap((schema) =>
    [...schema.tags]
      .filter(([table]) => oversees(caller) || (table ? mayRead(caller, schema, table) : seesSchema(caller, schema)))
      .flatMap(([table, each]) =>
        each.map(({ column, tag, dormant }) => ({ schema: schema.name, table, column, tag, dormant })),
      ),
  );
}

export const tagApi = servePart(PolicyService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { removeTag }),

  async setTag(request, call) {
    const { schemaId, table, tag, impact } = await runOrTry(catalog, call, setTag, request);
    // Finding the warnings is slow, so it comes after the transaction, which blocks other changes.
    const asking = await inProject(catalog, call, request.project);
    const schemas = [...asking.context.project.schemas.values()].filter(({ id }) => id === schemaId);
    const places = everyRelation(asking.context, schemas).filter(({ name }) => !table || name === table);
    return { warnings: await warningsFor(asking, places, tag, request.dryRun), impact };
  },

  async listTags(request, call) {
    const tags = visibleTags(await inProject(catalog, call, request.project));
    const matching = tags.filter((tag) =>
      (["schema", "table", "tag"] as const).every(
        (field) => !request[field] || tag[field] === foldName(request[field].trim()),
      ),
    );
    const keyOf = ({ schema, table, column, tag }: (typeof tags)[number]) => `${schema} ${table} ${column} ${tag}`;
    const { items, nextPageToken } = pageByKey(request, matching, keyOf);
    return { tags: items, nextPageToken };
  },
}));
