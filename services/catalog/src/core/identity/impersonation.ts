/** Who acts when a service names a definition, or does the lake's own upkeep, and so has no token to pass on. */
import type { Call } from "@lakehouse/rpc";
import { denied } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import type { Actor, Bearer, Governance } from "../governance/state.ts";

const noRoles = { administrator: false, auditor: false };

export function impersonate({ id, name, groups }: Actor): Bearer {
  return {
    id,
    name,
    groups,
    createdAt: new Date(0).toISOString(),
    kind: "service_account",
    disabled: false,
    ...noRoles,
    appointed: noRoles,
    personalSchema: null,
    defaultSchema: "",
    acceptsNarrowed: false,
    wireDialect: "postgres",
    token: { id: "", kind: "api", readOnly: false, expiresAt: new Date(0) },
  };
}

/** With the grants of a principal or a group, and no role. Undefined if they are disabled or gone. */
export function impersonateById(governance: Governance, id: string): Bearer | undefined {
  const actor = actorById(governance, id);
  return actor && !governance.principals.get(id)?.disabled ? impersonate(actor) : undefined;
}

const itself = impersonate({ id: "00000000-0000-0000-0000-000000000000", name: "", groups: [] });

/** Lakehouse itself, for maintenance alone. Like an auditor, it sees every project and may read no table. */
export async function authenticateMaintenance(_: Governance, call: Call): Promise<Bearer> {
  if (call.service !== "maintenance") throw denied("Only maintenance may ask for this.");
  return { ...itself, auditor: true };
}
