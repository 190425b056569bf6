/** Whether a share may serve a table, by what its owner may do today, and the project as its recipients see it. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied, mayShare, owns } from "../../core/governance/access.ts";
import type { Actor, SchemaRules } from "../../core/governance/state.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, type Place, placeIn } from "../../core/guard/resolve.ts";
import { standInFor } from "../../core/identity/stand-ins.ts";
import type { Share, SharedName } from "./records.ts";

export type SharedPlace = Place & Pick<SharedName, "policies">;

export function placesOf(context: ProjectContext, names: SharedName[]): SharedPlace[] {
  const schemas = new Map(context.project.schemas.values().map((schema) => [schema.id, schema]));
  return names.flatMap(({ schemaId, table, policies }) => {
    const schema = schemas.get(schemaId);
    return schema ? [{ ...placeIn(context, schema, table), policies }] : [];
  });
}

/** Why the share serves nothing. Its owner and its recipients may both be told. */
export function shareProblem({ governance, project }: ProjectContext, share: Share): LakehouseError | undefined {
  const owner = standInFor(governance, share.ownerId);
  if (owner && mayShare(owner, project)) return undefined;
  return denied(`The share "${share.name}" is suspended, because its owner may no longer share.`);
}

/** Why it doesn't serve this table. They may both be told this too. */
export function tableProblem(context: ProjectContext, share: Share, place: Place): LakehouseError | undefined {
  const name = fullName(place);
  const owner = standInFor(context.governance, share.ownerId);
  if (owner && !owns(owner, place.schema))
    return denied(`The share "${share.name}" no longer serves "${name}", because its owner no longer owns that.`);
  const gone = place.relation
    ? undefined
    : new LakehouseError("TABLE_NOT_FOUND", `"${name}" doesn't exist at present.`);
  return shareProblem(context, share) ?? gone;
}

/**
 * Of all that the sharer may read, the recipient is granted this one name, under the share's policies on top of those
 * that it has. The guard then treats them as any reader: one who owns nothing, is in no group, and so is exempt from
 * nothing.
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
