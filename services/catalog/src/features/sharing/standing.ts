/** Checks a share against its owner's current rights, and builds the project as a recipient sees it. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied, mayShare, owns } from "../../core/governance/access.ts";
import type { Actor, SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, type Place, placeIn } from "../../core/guard/resolve.ts";
import { impersonateById } from "../../core/identity/impersonation.ts";
import type { Share, SharedName } from "./records.ts";

export type SharedPlace = Place & Pick<SharedName, "policies">;

export function placesOf(context: ProjectContext, names: SharedName[]): SharedPlace[] {
  const schemas = new Map(context.project.schemas.values().map((schema) => [schema.id, schema]));
  return names.flatMap(({ schemaId, table, policies }) => {
    const schema = schemas.get(schemaId);
    return schema ? [{ ...placeIn(context, schema, table), policies }] : [];
  });
}

/** Why the whole share is suspended, if it is. The error is safe to show to recipients. */
export function shareProblem({ governance, project }: ProjectContext, share: Share): LakehouseError | undefined {
  const owner = impersonateById(governance, share.ownerId);
  if (owner && mayShare(owner, project)) return undefined;
  return denied(`The share "${share.name}" is suspended, because its owner may no longer share.`);
}

/** Why the share can't serve this table, if it can't. The error is safe to show to recipients. */
export function tableProblem(context: ProjectContext, share: Share, place: Place): LakehouseError | undefined {
  const name = fullName(place);
  const owner = impersonateById(context.governance, share.ownerId);
  if (owner && !owns(owner, place.schema))
    return denied(`The share "${share.name}" no longer serves "${name}", because its owner no longer owns that.`);
  const gone = place.relation
    ? undefined
    : new LakehouseError("TABLE_NOT_FOUND", `"${name}" doesn't exist at present.`);
  return shareProblem(context, share) ?? gone;
}

/**
 * Returns a context in which the recipient may read this one table, under the share's policies as well as the table's.
 * The guard then treats them as a reader who owns nothing and is in no group, so no exemption applies.
 */
export function grantedTo(
  context: ProjectContext,
  recipient: Pick<Actor, "id">,
  { schema, name, policies }: SharedPlace,
): ProjectContext {
  const added = policies.filter(({ filter, masks }) => filter || masks.length > 0);
  const shared: SchemaRules = {
    ...schema,
    grants: new Map(schema.grants).set(name, [
      ...(schema.grants.get(name) ?? []),
      { privilege: "read", granteeId: recipient.id },
    ]),
    policies: new Map(schema.policies).set(name, [...(schema.policies.get(name) ?? []), ...added]),
  };
  return {
    ...context,
    project: { ...context.project, schemas: new Map(context.project.schemas).set(schema.name, shared) },
  };
}
