/** Finds principals and groups by name and by id. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Actor, Governance, Group, Principal } from "./state.ts";

const groupPrefix = "group:";

export function findPrincipal(governance: Governance, name: string): Principal {
  const principal = governance.principals.values().find((each) => each.name === name.toLowerCase());
  if (principal) return principal;
  const hint = name.includes("@") ? "An administrator can add them." : `A group is written as ${groupPrefix}NAME.`;
  throw new LakehouseError("NOT_FOUND", `There is no user or service account "${name}".`, { hint });
}

export function findGroup(governance: Governance, name: string): Group {
  const group = governance.groups.values().find((each) => each.name === name.toLowerCase());
  if (group) return group;
  throw new LakehouseError("NOT_FOUND", `There is no group "${name}".`, {
    hint: "An administrator can create it.",
  });
}

/** By a principal's name, or `group:NAME`. */
export function findActor(governance: Governance, name: string): Actor {
  if (!name.startsWith(groupPrefix)) return findPrincipal(governance, name);
  return groupActor(findGroup(governance, name.slice(groupPrefix.length)));
}

export function actorById(governance: Governance, id: string | null | undefined): Actor | undefined {
  const group = governance.groups.get(id ?? "");
  return group ? groupActor(group) : governance.principals.get(id ?? "");
}

function groupActor(group: Group): Actor {
  return { id: group.id, name: groupPrefix + group.name, groups: [group] };
}
