/** Applies a form of the table of routines to values. Pure. */
import { compare, comparisonSymbols } from "./comparisons.ts";
import { choose, fitted } from "./resolution.ts";
import type { AggregateInvocation } from "./routines/aggregates.ts";
import { routines } from "./routines/index.ts";
import type { Routine } from "./routines/routine.ts";
import { filled } from "./routines/times.ts";
import { arrayOf, isText, type Type, typeCalled } from "./types.ts";
import type { Locale, Value } from "./values.ts";

export function applyOperator(symbol: string, args: Value[], locale: Locale): Value {
  const [left, right] = args;
  if (left && right && comparisonSymbols.includes(symbol)) return compare(symbol, left, right, locale);
  return apply(choose(symbol, routines.get(symbol) ?? [], args, true), args, locale);
}

/** For a set, the value is a list, and its type that of the items. */
export function apply(
  form: Routine,
  given: Value[],
  { timeZone, connection }: Locale,
  aggregated?: AggregateInvocation["aggregated"],
): Value {
  const isArithmetic = /^[-+*/]$/.test(form.name) && form.gives === "numeric";
  const { args, element } = fitted(form, given, { timeZone, connection }, isArithmetic);
  const invocation = { args, timeZone, connection, aggregated };
  const made = typeof form.sql === "string" ? form.sql : form.sql(invocation);
  if (typeof made !== "string") return made;
  const sql = aggregated ? aggregated(made, ...args.map((arg) => arg.sql)) : filled(made, invocation);
  const type = resultOf(form, args, element);
  if (form.kind === "set") return { sql, type };
  // The engine's own type may be wider, or be text from a function of `runtime/`.
  const isSure =
    isText(type) ||
    form.gives === "first" ||
    form.gives === "element" ||
    (type.name === "bool" && !made.includes("as_postgres"));
  return { sql: isSure ? sql : `CAST(${sql} AS ${type.engine})`, type };
}

function resultOf({ gives, columns }: Routine, [first]: Value[], element: Type | undefined): Type {
  if (columns) return { name: "record", engine: "" };
  if (gives === "first" && first) return { ...first.type, limit: undefined };
  if (element && (gives === "element" || gives === "array")) return gives === "array" ? arrayOf(element) : element;
  return typeCalled(gives);
}
