import { LakehouseError } from "@lakehouse/runtime/errors";
import { type AppliedPolicy, policiesOn } from "../governance/narrowing.ts";
import type { Actor } from "../governance/state.ts";
import type { Lake } from "../guard/lake.ts";
import { lookedUpBy } from "../guard/policy.ts";
import { fullName, type Occupied, placesNamed } from "../guard/resolve.ts";

/**
 * Refuses a policy that leads back to its own table through other tables' policies. Owners are exempt, so such a cycle
 * may do no harm today, but a change of owner would make it refuse every reader.
 */
export async function refuseCycle(lake: Lake, start: Occupied, policy: AppliedPolicy, anyone: Actor): Promise<void> {
  const pending = new Set(await lookedUpBy(lake, start, [policy], anyone));
  for (const name of pending) {
    if (name === fullName(start)) {
      throw new LakehouseError(
        "INVALID_STATEMENT",
        `The policy would make a cycle: it looks up a table whose policy leads back to "${name}".`,
      );
    }
    const [place] = placesNamed(lake, name.split("."), []);
    if (!place?.relation) continue;
    const policies = policiesOn(lake.project, place.schema, [place.name]);
    for (const next of await lookedUpBy(lake, { ...place, relation: place.relation }, policies, anyone))
      pending.add(next);
  }
}
