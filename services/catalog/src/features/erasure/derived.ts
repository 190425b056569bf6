/** Puts an erasure's conditions for the tables in which their columns arrive as copies. */
import type { RowsToErase } from "@lakehouse/proto/v1";
import { foldName, quoteName, readSource } from "@lakehouse/sql";
import type { Asker } from "../../core/decide/decision.ts";
import { owns } from "../../core/governance/access.ts";
import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import { targetKey } from "../../core/governance/names.ts";
import { inputsOf } from "../../core/governance/rule-inputs.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import { everyRelation, type Place } from "../../core/guard/resolve.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";
import { isRefusal } from "../../core/guard/view.ts";
import type { Lineage } from "../../core/lineage/lineage.ts";
import type { Fields } from "../../core/service/commands.ts";
import type { Views } from "../materialized-views/records.ts";
import { erasablePlace } from "./conditions.ts";

type Rows = Fields<RowsToErase>;
type Asking = Pick<Asker, "context" | "caller">;

/** Columns of one row of a source, each with the column that holds a copy of it. */
type Copied = [column: string, carrier: string][];

/** A materialized view is left out, since it is rebuilt. So is a table that the request gives a condition of its own. */
export async function derivedRows(asking: Asking, views: Views, given: Rows[]): Promise<Rows[]> {
  const { context, caller } = asking;
  const sources = await Array.fromAsync(given, async (rows) => ({ rows, place: await erasablePlace(asking, rows) }));
  const isOpen = ({ schema, name }: Place): boolean =>
    schema.lineages.has(name) &&
    owns(caller, schema) &&
    !views.has(targetKey(schema, name)) &&
    !effectivePolicyFor(caller, context.project, schema, [name]) &&
    !sources.some(({ place }) => place.schema === schema && place.name === name);
  const found: Rows[] = [];
  for (const target of everyRelation(context).filter(isOpen)) {
    const parts = (await Array.fromAsync(sources, ({ rows, place }) => partsFor(asking, target, place, rows))).flat();
    // One statement has one default schema, which matters only to a condition that reads tables.
    const [defaultSchema = "", ...others] = new Set(parts.flatMap((part) => part.defaultSchema || []));
    if (parts.length === 0 || others.length > 0) continue;
    const where = parts.map((part) => part.where).join(" OR ");
    found.push({ schema: target.schema.name, table: target.name, where, defaultSchema });
  }
  return found;
}

/** The condition stays as it is, and is asked of a row that has the source's names. */
async function partsFor(asking: Asking, target: Place, source: Place, rows: Rows) {
  const lineage = target.schema.lineages.get(target.name) as Lineage;
  const condition = readSource(rows.where).text;
  const home = foldName(rows.defaultSchema) || source.schema.name;
  const over = (values: string[]): string =>
    `FROM (SELECT ${values}) AS ${quoteName(source.name)} WHERE (${condition})`;
  const parts = [];
  for (const { key, schemaId, names, columns } of lineage.ancestors) {
    if (schemaId !== source.schema.id || !names.includes(source.name)) continue;
    const types = new Map(columns);
    const { required, looksUp } = inputsOf(condition, source.name, [...types.keys()]);
    for (const copied of required?.length ? copiesOf(lineage, key, required) : []) {
      // Tried alone, so that a column which didn't come along can't be taken from the derived table by its name.
      const nulls = copied.map(([column]) => `CAST(NULL AS ${types.get(column)}) AS ${quoteName(column)}`);
      if (!(await binds(asking, over(nulls), home))) continue;
      const values = copied.map(
        ([column, carrier]) =>
          `TRY_CAST(${quoteName(target.name, carrier)} AS ${types.get(column)}) AS ${quoteName(column)}`,
      );
      parts.push({ where: `EXISTS (${over(values)})`, defaultSchema: looksUp ? home : "" });
    }
  }
  return parts;
}

/** Each copy of a single column counts. Several columns must have come from one row. */
function copiesOf({ columns, uses }: Lineage, ancestor: string, required: string[]): Copied[] {
  const rows = uses
    .filter((use) => use.ancestor === ancestor)
    .map(({ carried }): Copied => carried.map(([column, [carrier = ""]]) => [column, carrier]))
    .filter((copied) => required.every((name) => copied.some(([column]) => column === name)));
  const [only = "", ...more] = required;
  if (more.length > 0) return rows;
  const singles = columns
    .filter(({ sources }) =>
      sources.some((each) => each.ancestor === ancestor && each.column === only && each.kind === "copy"),
    )
    .filter(({ name }) => !rows.flat().some(([column, carrier]) => column === only && carrier === name));
  return [...rows, ...singles.map(({ name }): Copied => [[only, name]])];
}

async function binds({ context, caller }: Asking, query: string, schema: string): Promise<boolean> {
  const scope = { searchPath: [schema], reader: caller, subject: caller, trail: [] };
  try {
    const source = readSource(query);
    const whole = { start: 0, end: source.text.length };
    await context.parser.describe((await rewriteQuery(new Expansion(context, "describe"), source, whole, scope)).text);
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}
