/** Which limits hold for whom. Pure. */
import type { Actor, Governance, Limits } from "./state.ts";

/** Each is the actor's own, or else the lowest of its groups', or else the lake's. */
export function limitsOf({ limits, actorLimits }: Governance, { id, groups }: Actor): Limits {
  const ofGroups = groups.flatMap((group) => Object.entries(actorLimits.get(group.id) ?? {}));
  const highestFirst = ofGroups.sort(([, a], [, b]) => b - a);
  return { ...limits, ...Object.fromEntries(highestFirst), ...actorLimits.get(id) };
}
