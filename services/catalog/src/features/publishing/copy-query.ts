/** Builds the query for a table's copy. A governed copy gets every policy, as for a reader with no exemptions. */
import type { Column } from "@lakehouse/sql";
import type { TablePlace } from "../../core/decide/targets.ts";
import { actorById } from "../../core/governance/actors.ts";
import { policiesOn } from "../../core/governance/effective-policy.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { refuseIfHeld, withOwnersSight } from "../../core/guard/inheritance.ts";
import { applyPolicy } from "../../core/guard/policy.ts";
import { fullName } from "../../core/guard/resolve.ts";
import type { Choice } from "./records.ts";

export interface CopyQuery {
  text: string;
  columns: Column[];
}

/** `rowsOf` takes the table's SQL name and may return a subquery of it. Policies apply on top of that. */
export async function copyQuery(
  expansion: Expansion,
  place: TablePlace,
  choice: Choice | null,
  rowsOf = (name: string): string => name,
): Promise<CopyQuery> {
  const { context } = expansion;
  const { relation } = place;
  const scope = { searchPath: [], reader: nobody, subject: nobody, trail: [] };
  const policies = choice === "governed" ? policiesOn(context.project, place.schema, [place.name]) : [];
  // Even a whole copy has only what its owner sees.
  const effective = withOwnersSight(context, scope, place.schema, policies, [[place.name]]);
  refuseIfHeld(context, { reader: actorById(context.governance, place.schema.ownerId) ?? nobody }, place, effective);
  async function build(into: Expansion, rows: (name: string) => string): Promise<string> {
    const from = rows(into.tableName(relation));
    const restricted =
      effective && (await applyPolicy(into, { place, relation, today: relation, from }, effective, scope));
    return into.complete(`SELECT * FROM ${restricted ?? from}`);
  }
  expansion.read.add(fullName(place));
  expansion.dependsOn.set(fullName(place), { schema: place.schema.name, table: place.name });
  expansion.flags.meetsTemplateTokens ||= relation.holdsTemplateTokens;
  // A mask can change a column's type.
  const columns = effective?.masks.size
    ? await context.parser.describe(await build(new Expansion(context, "describe"), String))
    : relation.columns.map(({ name, type }) => ({ name, type }));
  return { text: await build(expansion, rowsOf), columns };
}
