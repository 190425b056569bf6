/** The query for a table's copy. Its owner's grants apply and, to a governed one, a stranger's policies. */
import type { TableShape } from "@lakehouse/ducklake/shape";
import type { Column } from "@lakehouse/sql/types";
import { fold, policiesOn } from "../../core/governance/narrowing.ts";
import { Expansion, nobody } from "../../core/guard/expansion.ts";
import { narrow } from "../../core/guard/policy.ts";
import { fullName, type Place } from "../../core/guard/resolve.ts";
import type { Choice } from "./records.ts";

export type TablePlace = Place & { relation: TableShape };

export interface CopyQuery {
  text: string;
  columns: Column[];
}

/** `rowsOf` may narrow the table, given its name, before any policy sees it. */
export async function copyQuery(
  expansion: Expansion,
  place: TablePlace,
  choice: Choice | null,
  rowsOf = (name: string): string => name,
): Promise<CopyQuery> {
  const { lake } = expansion;
  const { relation } = place;
  const narrowing = choice === "governed" ? fold(policiesOn(lake.project, place.schema, [place.name])) : undefined;
  async function build(into: Expansion, rows: (name: string) => string): Promise<string> {
    const from = rows(into.tableName(relation));
    const scope = { searchPath: [], reader: nobody, subject: nobody, trail: [] };
    const narrowed = narrowing && (await narrow(into, { place, relation, today: relation, from }, narrowing, scope));
    return into.complete(`SELECT * FROM ${narrowed ?? from}`);
  }
  expansion.read.add(fullName(place));
  expansion.dependsOn.set(fullName(place), { schema: place.schema.name, table: place.name });
  expansion.flags.meetsTemplateTokens ||= relation.holdsTemplateTokens;
  // A mask can change a column's type.
  const columns = narrowing?.masks.size
    ? await lake.parser.describe(await build(new Expansion(lake, "describe"), String))
    : relation.columns.map(({ name, type }) => ({ name, type }));
  return { text: await build(expansion, rowsOf), columns };
}
