/** Leaves out the files that a query's hints show it doesn't need. It never leaves out a row that they match. Pure. */

import { compare, type ExportedFile, type Kind, kindOf, readValue, type Value } from "@lakehouse/plans";
import { type DeltaField, foldName } from "@lakehouse/sql";
import type { Predicate } from "./predicates.ts";

/** What a predicate may be for the rows of a file, in SQL's logic: false, NULL or true. */
type Outcomes = number[];

const no = 0;
const none = 0.5;
const yes = 1;
const anything: Outcomes = [no, none, yes];

export function prune(
  files: ExportedFile[],
  fields: DeltaField[],
  predicates: Predicate[],
  limit = Number.POSITIVE_INFINITY,
): ExportedFile[] {
  const columns = new Map(fields.map(({ name, type }, index) => [foldName(name), { index, type }]));

  function outcomes(predicate: Predicate, file: ExportedFile): Outcomes {
    if (predicate.op === "unknown") return anything;
    if (predicate.op === "not") return outcomes(predicate.child, file).map((outcome) => 1 - outcome);
    if ("children" in predicate) {
      const [join, start] = predicate.op === "and" ? [Math.min, yes] : [Math.max, no];
      return predicate.children
        .map((child) => outcomes(child, file))
        .reduce((all, next) => [...new Set(all.flatMap((a) => next.map((b) => join(a, b))))], [start]);
    }
    const column = columns.get(foldName(predicate.column));
    const statistics = column && file.columns[column.index];
    if (!statistics) return anything;
    const hasNulls = statistics.nullCount > 0;
    const hasValues = statistics.nullCount < file.rowCount;
    if (predicate.op === "isNull") return [...(hasNulls ? [yes] : []), ...(hasValues ? [no] : [])];
    const kind = predicate.kinds.find((each) => each === kindOf(column.type));
    const orders = kind && ordersWithin(kind, statistics.bounds, predicate.text);
    const compared = orders?.map((order) => (predicate.orders.includes(order) ? yes : no)) ?? anything;
    return [...(hasNulls ? [none] : []), ...(hasValues ? compared : [])];
  }

  // Only a file in which every row matches counts towards the limit.
  let certain = 0;
  return files.filter((file) => {
    const possible = outcomes({ op: "and", children: predicates }, file);
    if (certain >= limit || !possible.includes(yes)) return false;
    if (possible.every((outcome) => outcome === yes)) certain += file.rowCount;
    return true;
  });
}

/** How a value between the bounds may compare with a constant. Undefined if any of the three can't be read. */
function ordersWithin(kind: Kind, bounds: string[] = [], text: string): number[] | undefined {
  const [constant, min, max] = [text, ...bounds].map((each) => readValue(kind, each));
  if (constant === undefined || min === undefined || max === undefined) return undefined;
  const lowest = compare(widened(kind, min, -1), constant);
  const highest = compare(widened(kind, max, 1), constant);
  return [-1, 0, 1].filter((order) => order >= lowest && order <= highest);
}

/** A FLOAT's bound is rounded text, and a client may compare in either precision. */
function widened(kind: Kind, bound: Value, direction: number): Value {
  return kind === "float" ? Number(bound) + direction * (Math.abs(Number(bound)) * 1e-6 + 1e-44) : bound;
}
