/** Says what a table's rules hide in the tables that were built from it, and in the views of those. Pure. */
import { type Descendant, holdsAmong, inheritedAmong } from "../../core/governance/descendants.ts";
import { isExempt } from "../../core/governance/effective-policy.ts";
import { inheritedPolicies } from "../../core/governance/inherited-policies.ts";
import type { Actor, ProjectRules } from "../../core/governance/state.ts";
import { fullName, type Occupied, type Place } from "../../core/guard/resolve.ts";
import type { Hidden } from "../../core/management/reach.ts";
import { viewReads } from "./uses.ts";

/** With no reader, it is what nobody's exemption lifts, as for a share or a publication. */
export function hiddenInCopies(project: ProjectRules, descendants: Descendant[], copies: Occupied[]) {
  const reads = new Map(copies.map((copy) => [fullName(copy), viewReads(copy)]));
  const policies = new Map(
    descendants.map((each) => [
      fullName(each),
      inheritedPolicies(project, each.schema, each.name).filter(({ inherited }) =>
        each.ancestors.includes(inherited?.ancestor ?? ""),
      ),
    ]),
  );
  return (copy: Place, reader?: Actor): Hidden => {
    const behind = new Set([fullName(copy)]);
    for (const name of behind) for (const read of reads.get(name) ?? []) behind.add(read);
    const applying = [...behind].flatMap((name) => policies.get(name) ?? []);
    const rules = inheritedAmong(applying.filter((policy) => !reader || !isExempt(reader, policy)));
    return {
      filtered: rules.some(({ here }) => !here),
      held: holdsAmong(rules).length > 0,
      maskedColumns: [...new Set(rules.flatMap(({ here }) => here || []))].sort(),
    };
  };
}
