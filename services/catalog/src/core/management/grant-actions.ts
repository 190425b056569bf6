/** GRANT and REVOKE, by the API's commands. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Privilege } from "@lakehouse/sql";
import { mayRead } from "../governance/access.ts";
import { findActor } from "../governance/actors.ts";
import { dottedName } from "../governance/names.ts";
import { everyRelation } from "../guard/resolve.ts";
import { type Acting, type ActionHandlers, type ActionOf, unlessMissing } from "../service/actions.ts";
import { createGrant, privileges, revokeGrant } from "./grants.ts";
import { existingRelation, managedSchema } from "./managed.ts";

type Revocation = ActionOf<"revoke">;

export const grantActions: ActionHandlers = {
  async grant(acting, action) {
    for (const table of tablesOf(acting, action))
      await createGrant(acting, { ...action, table, privilege: privileges[action.privilege] });
  },

  async revoke(acting, action) {
    const revoked = await Array.fromAsync(tablesOf(acting, action), (table) => revoke(acting, { ...action, table }));
    return { warnings: revoked.includes(true) ? stillReads(acting, action) : [nothingRevoked(action)] };
  },

  async useSchema(acting, { schema, grantee }) {
    managedSchema(acting, schema, "owner or administrator");
    findActor(acting.governance, grantee);
    return { warnings: ["USAGE changes nothing here: a schema shows to whoever has a grant in it."] };
  },
};

function tablesOf(acting: Acting, { schema, table, everyTable }: ActionOf<"grant" | "revoke">): string[] {
  if (!everyTable) return [table];
  return everyRelation(acting.context, [managedSchema(acting, schema, "owner or administrator")]).map(
    ({ name }) => name,
  );
}

/** Says whether there was anything to revoke. */
async function revoke(acting: Acting, action: Revocation): Promise<boolean> {
  const { privilege, table, grantee } = action;
  const take = (each: Privilege): Promise<boolean | undefined> =>
    revokeGrant(acting, { ...action, privilege: privileges[each] }).then(() => true, unlessMissing(true));
  // The command gives the same error for a misspelt name as for a grant that isn't there, so the names are checked here.
  const tookWrite = (privilege === "all" || privilege === "changes") && (await take("write"));
  const took = privilege !== "changes" && (await take(privilege === "all" ? "read" : privilege));
  const { id } = findActor(acting.governance, grantee);
  if (!action.schema) return !!took;
  const schema = managedSchema(acting, action.schema, "owner or administrator");
  if (table && !took && !tookWrite) existingRelation(acting, schema, table);
  if (tookWrite && privilege === "changes") await createGrant(acting, { ...action, privilege: privileges.read });
  const writes = schema.grants.get(table)?.some((grant) => grant.granteeId === id && grant.privilege === "write");
  if (writes && privilege === "read") {
    const message = `${grantee} may write to "${dottedName(schema.name, table)}", and a writer may also read.`;
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", message, { hint: "Write REVOKE ALL." });
  }
  return !!(took || tookWrite);
}

function nothingRevoked({ grantee, schema, table, project }: Revocation): string {
  return `${grantee} has no such grant on "${dottedName(schema, table) || project}", so nothing was revoked. Their access may come from a group, or from a grant on the schema.`;
}

function stillReads(
  { governance, context }: Acting,
  { privilege, grantee, schema, table, everyTable }: Revocation,
): string[] {
  const rules = context.project.schemas.get(schema);
  if (!rules || (privilege !== "read" && privilege !== "all")) return [];
  const actor = findActor(governance, grantee);
  const tables = table ? [table] : everyRelation(context, [rules]).map(({ name }) => name);
  const grants = new Map(rules.grants);
  for (const each of everyTable ? tables : [table])
    grants.set(each, grants.get(each)?.filter(({ granteeId }) => granteeId !== actor.id) ?? []);
  const read = [table, ...tables].find((each) => mayRead(actor, { ...rules, grants }, each));
  if (read === undefined) return [];
  const other = table || everyTable ? "schema" : "table";
  return [
    `${grantee} can still read "${dottedName(schema, read)}": as its owner, through a group, or by a grant on the ${other}.`,
  ];
}
