import { LakehouseError } from "@lakehouse/runtime/errors";
import { policiesOn } from "../governance/effective-policy.ts";
import type { AppliedPolicy } from "../governance/own-policies.ts";
import type { Actor } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { lookedUpBy } from "../guard/policy.ts";
import { fullName, type Occupied, placesNamed } from "../guard/resolve.ts";

/**
 * Refuses a policy that leads back to its own table through other tables' policies. Owners are exempt, so such a cycle
 * may do no harm today, but a change of owner would make it refuse every reader.
 */
export async function refuseCycle(
  context: ProjectContext,
  start: Occupied,
  policy: AppliedPolicy,
  anyone: Actor,
): Promise<void> {
  const pending = new Set(await lookedUpBy(context, start, [policy], anyone));
  for (const name of pending) {
    if (name === fullName(start)) {
      throw new LakehouseError(
        "INVALID_STATEMENT",
        `The policy would make a cycle: it looks up a table whose policy leads back to "${name}".`,
      );
    }
    const [place] = placesNamed(context, name.split("."), []);
    if (!place?.relation) continue;
    const policies = policiesOn(context.project, place.schema, [place.name]);
    for (const next of await lookedUpBy(context, { ...place, relation: place.relation }, policies, anyone))
      pending.add(next);
  }
}
