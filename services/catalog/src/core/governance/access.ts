/** Who may do what, by ownership and grants. Pure. Anything not granted is denied. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { didYouMean } from "./near-names.ts";
import type { Actor, Bearer, Governance, Grant, Principal, Privilege, ProjectRules, SchemaRules } from "./state.ts";

export const defaultProject = "lake";

/** Whether the id is the actor's, or that of one of their groups. */
export function actsAs(actor: Actor, id: string | null): boolean {
  return actor.id === id || actor.groups.some((group) => group.id === id);
}

export function owns(actor: Actor, schema: SchemaRules): boolean {
  return actsAs(actor, schema.ownerId);
}

/** The actor's grants that cover a table, or with no table the whole schema. */
export function grantsOn(actor: Actor, schema: SchemaRules, table = ""): (Grant & { table: string })[] {
  return [...new Set(["", table])].flatMap((name) =>
    (schema.grants.get(name) ?? [])
      .filter((grant) => actsAs(actor, grant.granteeId))
      .map((grant) => ({ ...grant, table: name })),
  );
}

export function allowsReading(privilege: Privilege): boolean {
  return privilege === "read" || privilege === "write";
}

export function mayRead(actor: Actor, schema: SchemaRules, table?: string): boolean {
  return owns(actor, schema) || grantsOn(actor, schema, table).some((grant) => allowsReading(grant.privilege));
}

/** By grants alone. A policy can still make the table read-only. */
export function mayWrite(actor: Actor, schema: SchemaRules, table?: string): boolean {
  return owns(actor, schema) || grantsOn(actor, schema, table).some((grant) => grant.privilege === "write");
}

export function seesSchema(actor: Actor, schema: SchemaRules): boolean {
  return (
    owns(actor, schema) ||
    schema.grants.values().some((grants) => grants.some((grant) => actsAs(actor, grant.granteeId)))
  );
}

export function mayCreateSchema(actor: Actor, project: ProjectRules): boolean {
  return project.grants.some((grant) => grant.privilege === "create_schema" && actsAs(actor, grant.granteeId));
}

export function mayShare(actor: Actor, project: ProjectRules): boolean {
  return project.grants.some((grant) => grant.privilege === "share" && actsAs(actor, grant.granteeId));
}

export function mayReadReports(actor: Actor, project: ProjectRules): boolean {
  return project.grants.some((grant) => grant.privilege === "read_reports" && actsAs(actor, grant.granteeId));
}

export function isPersonalSchema(principal: Principal, project: ProjectRules, name: string): boolean {
  return project.personalSchemas && principal.personalSchema === foldName(name);
}

/** Administrators and auditors may see all grants and policies. That gives them no access to any table's rows. */
export function oversees(principal: Principal): boolean {
  return principal.administrator || principal.auditor;
}

export function seesProject(principal: Principal, project: ProjectRules): boolean {
  if (oversees(principal) || project.name === defaultProject) return true;
  if (project.grants.some((grant) => actsAs(principal, grant.granteeId))) return true;
  const hasOwn = project.personalSchemas && principal.personalSchema !== null;
  const mayMount = project.remotes.some(({ grants }) => grants.some(({ granteeId }) => actsAs(principal, granteeId)));
  return hasOwn || mayMount || project.schemas.values().some((schema) => seesSchema(principal, schema));
}

export function projectName(given: string): string {
  return foldName(given) || defaultProject;
}

export function findProject(governance: Governance, principal: Principal, given: string): ProjectRules {
  const project = governance.projects.get(projectName(given));
  if (project && seesProject(principal, project)) return project;
  throw new LakehouseError("NOT_FOUND", `There is no project "${given}" that you may see.`);
}

/** A schema that `sees` rejects gives the same error as one that doesn't exist. */
export function findSchema(project: ProjectRules, given: string, sees: (schema: SchemaRules) => boolean): SchemaRules {
  const schema = project.schemas.get(foldName(given));
  if (schema && sees(schema)) return schema;
  const visible = project.schemas
    .values()
    .filter(sees)
    .map(({ name }) => name);
  throw new LakehouseError("SCHEMA_NOT_FOUND", `There is no schema "${given}" that you may see.`, {
    hint: didYouMean(given, visible) ?? "Create it with CREATE SCHEMA, or ask its owner for a grant.",
  });
}

export function requireAdministrator(principal: Principal): void {
  if (!principal.administrator) throw denied("Only an administrator may do this.");
}

export function requireOverseer(principal: Principal): void {
  if (!oversees(principal)) throw denied("Only an administrator or an auditor may do this.");
}

export function requireWritingToken({ token }: Bearer): void {
  if (token.readOnly) throw denied("This token is read-only.");
}

export function denied(message: string, hint?: string): LakehouseError {
  return new LakehouseError("PERMISSION_DENIED", message, { hint });
}
