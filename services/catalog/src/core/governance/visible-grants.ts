import { actsAs, oversees, owns } from "./access.ts";
import { actorById } from "./actors.ts";
import type { Governance, Grant, Principal, Privilege, ProjectRules, SchemaRules } from "./state.ts";

/** `table` is empty for a grant on a schema, and both names are for one on the project. */
export interface NamedGrant {
  privilege: Privilege;
  schema: string;
  table: string;
  grantee: string;
}

/** One's own, those in the schemas that one owns and, for administrators and auditors, all. Pure. */
export function visibleGrants(governance: Governance, project: ProjectRules, caller: Principal): NamedGrant[] {
  const listed = (schema: SchemaRules | undefined, table: string, grants: Grant[]): NamedGrant[] =>
    grants
      .filter(({ granteeId }) => oversees(caller) || actsAs(caller, granteeId) || (schema && owns(caller, schema)))
      .map(({ privilege, granteeId }) => ({
        privilege,
        schema: schema?.name ?? "",
        table,
        grantee: actorById(governance, granteeId)?.name ?? "",
      }));
  const onSchemas = [...project.schemas.values()].flatMap((schema) =>
    [...schema.grants].flatMap((entry) => listed(schema, ...entry)),
  );
  return [...listed(undefined, "", project.grants), ...onSchemas];
}
