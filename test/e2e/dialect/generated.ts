/** Expressions that nest the table's forms and the casts, over a table with a column of each type. */
import type { Random } from "@lakehouse/testing";
import { edges } from "./edges.ts";
import { callOf, comparedGroups, isRepeatable, literal } from "./forms.ts";

const types = Object.keys(edges).filter((type) => type !== "bpchar");
const scalars = Object.values(comparedGroups)
  .flat()
  .filter((form) => form.kind === "scalar" && isRepeatable(form) && form.takes.every((type) => types.includes(type)));
const byResult = Map.groupBy(scalars, ({ gives }) => gives);
const numbers = ["int2", "int4", "int8", "numeric", "float8"];
const moments = ["date", "timestamp", "timestamptz"];

/** A table can't hold an interval, so that column is cast by a view. */
export function sampleTable(): string[] {
  const stored = (type: string) => (type === "interval" ? "text" : type);
  const rows = [0, 1, 2, 3].map((row) =>
    types.map((type) => literal(row < 3 ? (edges[type][row] ?? null) : null, stored(type))),
  );
  return [
    `CREATE TABLE stored (${types.map((type) => `c_${type} ${literal(null, stored(type)).replace("NULL::", "")}`)})`,
    ...rows.map((row) => `INSERT INTO stored VALUES (${row})`),
    `CREATE VIEW samples AS SELECT ${types.map((type) => `c_${type}${type === "interval" ? "::interval" : ""}`)} FROM stored`,
  ];
}

function expression(type: string, depth: number, random: Random): string {
  const { below, pick } = random;
  const inner = (of: string) => expression(of, depth - 1, random);
  const forms = byResult.get(type);
  if (depth === 0 || !forms) return below(3) > 0 ? `c_${type}` : literal(pick(edges[type].slice(0, 3)), type);
  const kin = [numbers, moments].find((kind) => kind.includes(type));
  const way = below(8);
  if (way === 0 && kin) return `(${inner(pick(kin))})::${type}`;
  if (way === 0 && type === "text")
    return `(${inner(pick(["int4", "date", "timestamptz", "interval", "bool", "jsonb"]))})::text`;
  if (way < 3 && type === "bool")
    return ((kind) => `(${inner(pick(kind))} ${pick(["=", "<", ">="])} ${inner(pick(kind))})`)(
      pick([numbers, moments, ["text"]]),
    );
  if (way === 1) return `(CASE WHEN ${inner("bool")} THEN ${inner(type)} ELSE ${inner(type)} END)`;
  const call = callOf(pick(forms), random);
  return call.template.replace(/\$(\d)/g, (_, number) =>
    call.isSpecial[number - 1] ? call.argument(number - 1, true) : inner(call.types[number - 1]),
  );
}

export function generatedQuery(random: Random): string {
  const value = expression(
    random.pick([...numbers, ...moments, "numeric", "text", "bool", "interval", "jsonb"]),
    3,
    random,
  );
  return `SELECT ${value} FROM samples${random.below(3) === 0 ? ` WHERE ${expression("bool", 2, random)}` : ""}`;
}
