/** Queries that put a form of the table of routines to edge values. */
import { quoteText } from "@lakehouse/sql";
import { type Routine, routineGroups } from "@lakehouse/sql/dialect";
import type { Random } from "@lakehouse/testing";
import { edges, special } from "./edges.ts";

export interface Call {
  /** With `$1`, `$2` and so on. */
  template: string;
  types: string[];
  /** The places of arguments that may have to be constants. */
  constants: number[];
  /** For each argument: it takes only some values of its type. */
  isSpecial: boolean[];
  kind: Routine["kind"];
  argument(place: number, isOrdinary: boolean): string;
}

/** The catalog's functions answer of objects, so the catalog's own tests compare those. */
export const { Catalog: _, ...comparedGroups } = routineGroups;

const anyTypes = Object.keys(edges).filter((type) => type !== "bpchar");

/** The others depend on the clock, on chance or on who asks, or take a row. The statements' list has those. */
export function isRepeatable({ name, takes }: Routine): boolean {
  return takes.length > 0 ? !takes.includes("record") : /^(pi|count|row_number|\w*rank|cume_dist|json\w+)$/.test(name);
}

export function literal(text: string | null, type: string): string {
  return `${text === null ? "NULL" : quoteText(text)}::${type.replace(/^_(.*)/, "$1[]")}`;
}

export function callOf({ name, takes, kind, columns }: Routine, { below, pick }: Random): Call {
  const element = pick(
    takes.includes("array") ? ["int4", "text", "numeric"] : ["int4", "text", "numeric", "float8", "date", "interval"],
  );
  const given = takes.at(-1) === "..." ? [...takes.slice(0, -1), takes.at(-2) as string] : takes;
  const types = given.map((type) => ({ any: pick(anyTypes), element, array: `_${element}` })[type] ?? type);
  const own = types.map(
    (type, place) =>
      special.find(([names, at, of]) => names.test(name) && (at < 0 || at === place) && of === type)?.[3],
  );
  const args = types.map((_, place) => `$${place + 1}`);
  let template = /^\w/.test(name) ? `"${name}"(${args.join(", ")})` : `(${args.toSpliced(-1, 0, name).join(" ")})`;
  if (/^(coalesce|greatest|least|normalize)$/.test(name)) template = template.replaceAll('"', "");
  if (name === "count" && args.length === 0) template = "count(*)";
  if (/^(percentile_\w+|mode)$/.test(name))
    template = `${name}(${args.slice(0, -1)}) WITHIN GROUP (ORDER BY ${args.at(-1)})`;
  else if (/_agg$/.test(name)) template = template.replace(/\)$/, " ORDER BY n)");
  if (kind === "window") template += " OVER (ORDER BY n / 2, n)";
  return {
    template,
    types,
    isSpecial: own.map(Boolean),
    kind: columns && columns.length > 1 ? "set" : kind === "set" ? "scalar" : kind,
    constants: types.flatMap((type, place) =>
      (own[place] && type === "text") || /^(percentile.*|ntile)0$|^string_agg1$/.test(name + place) ? place : [],
    ),
    argument(place, isOrdinary) {
      const values = own[place] ?? edges[types[place]].slice(0, isOrdinary ? 3 : undefined);
      return literal(!isOrdinary && below(12) === 0 ? null : pick(values), types[place]);
    },
  };
}

/** With `inline`, the one row's values are constants of the call. Otherwise they are columns. */
export function queryOf({ template, constants, kind }: Call, rows: string[][], inline = false): string {
  const call = template.replace(/\$(\d)/g, (_, number) =>
    inline || constants.includes(number - 1) ? rows[0][number - 1] : `a${number}`,
  );
  const names = rows[0].map((_, place) => `, a${place + 1}`).join("");
  const from = `(VALUES ${rows.map((row, n) => `(${[n, ...row].join(", ")})`).join(", ")}) AS given(n${names})`;
  if (kind === "set") return `SELECT n, made.* FROM ${from}, ${call} AS made`;
  return `SELECT ${kind === "aggregate" ? "" : "n, "}${call} FROM ${from}`;
}
