/** Answers SHOW GRANTS with what the API's list would give the caller. Pure. */
import { inlineRows, type Privilege, type Read } from "@lakehouse/sql";
import { findSchema, mayRead, oversees, seesSchema } from "../governance/access.ts";
import { dottedName } from "../governance/names.ts";
import { type NamedGrant, visibleGrants } from "../governance/visible-grants.ts";
import { placesNamed, tableNotFound, withinProject } from "../guard/resolve.ts";
import { requireThisProject } from "./commands.ts";
import type { Request } from "./decision.ts";

type Asked = Extract<Read, { kind: "grants" }>;

/** As GRANT takes them. */
const spellings: Record<Privilege, string> = {
  read: "SELECT",
  write: "WRITE",
  create_schema: "CREATE SCHEMA",
  share: "SHARE",
  read_reports: "READ REPORTS",
};

export function showGrants(request: Request, { on, grantee }: Asked): string {
  const { context, caller, expansion } = request;
  expansion.influences.listing = true;
  const tests = on?.names.map(({ parts }) => isOn(request, on, parts));
  const rows = visibleGrants(context.governance, context.project, caller)
    .filter((grant) => (tests?.some((test) => test(grant)) ?? true) && grant.grantee === (grantee ?? grant.grantee))
    .map(({ privilege, schema, table, grantee }) => ({
      privilege: spellings[privilege],
      kind: table ? "table" : schema ? "schema" : "project",
      object: dottedName(schema, table) || context.project.name,
      grantee,
    }));
  const keyOf = ({ object, grantee, privilege }: (typeof rows)[number]): string => `${object} ${grantee} ${privilege}`;
  const sorted = rows.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return inlineRows({ privilege: "VARCHAR", kind: "VARCHAR", object: "VARCHAR", grantee: "VARCHAR" }, sorted);
}

function isOn(request: Request, on: NonNullable<Asked["on"]>, parts: string[]): (grant: NamedGrant) => boolean {
  const { context, caller, scope } = request;
  if (on.level === "project") {
    requireThisProject(request, parts);
    return ({ schema }) => !schema;
  }
  if (on.level === "schema") {
    const given = withinProject(context, parts, 1).join(".");
    const { name } = findSchema(context.project, given, (each) => oversees(caller) || seesSchema(caller, each));
    return ({ schema, table }) => schema === name && !!table === on.everyTable;
  }
  // Grants outlast their table.
  const place = placesNamed(context, parts, scope.searchPath).find(
    ({ schema, name, relation }) =>
      (relation || schema.grants.has(name)) && (oversees(caller) || mayRead(caller, schema, name)),
  );
  if (!place) throw tableNotFound(context, caller, parts);
  return ({ schema, table }) => schema === place.schema.name && table === place.name;
}
