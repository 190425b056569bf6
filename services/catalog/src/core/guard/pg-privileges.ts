/** What a caller may do with an object that they see, in the words of Postgres's privileges. Pure. */
import { mayCreateSchema, mayWrite } from "../governance/access.ts";
import type { Actor, ProjectRules, SchemaRules } from "../governance/state.ts";
import type { ProjectContext } from "./context.ts";
import { mayChange } from "./information-schema.ts";
import type { Occupied } from "./resolve.ts";

export function privilegesOnTable(context: ProjectContext, actor: Actor, place: Occupied): string[] {
  const isWritable = place.relation.kind === "table" && mayChange(context, actor, place);
  return ["SELECT", ...(isWritable ? ["INSERT", "UPDATE", "DELETE", "TRUNCATE"] : [])];
}

export function privilegesOnSchema(actor: Actor, schema: SchemaRules): string[] {
  return ["USAGE", ...(mayWrite(actor, schema) && !schema.mount ? ["CREATE"] : [])];
}

export function privilegesOnProject(actor: Actor, project: ProjectRules): string[] {
  return ["CONNECT", "TEMP", "TEMPORARY", ...(mayCreateSchema(actor, project) ? ["CREATE"] : [])];
}
