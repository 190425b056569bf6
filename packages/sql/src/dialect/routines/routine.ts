/** One form of a function or an operator of Postgres's, and the SQL that gives its answer. */
import type { Type } from "../types.ts";
import type { Locale, Value } from "../values.ts";

export interface Invocation extends Locale {
  /** Each has the type that the form takes. */
  args: Value[];
}

export interface Routine {
  name: string;
  /** Names of types. `any` takes all, `element` and `array` share one type, and `...` repeats the last. */
  takes: string[];
  /** The name of a type, `element`, `array`, or `first` for that of its first argument. */
  gives: string;
  /**
   * With `$1`, `$2` and so on for the arguments, and `$zone` for the time zone. In an aggregate or a window function,
   * `@name(…)` stands for a call with the statement's own DISTINCT, ORDER BY, FILTER and OVER.
   */
  sql: string | ((invocation: Invocation) => string | Value);
  kind: "scalar" | "set" | "aggregate" | "window";
  /** For a set: the SQL gives a list. Its items are structs if the rows have these columns. */
  columns?: [name: string, type: string][];
  /** DuckDB's function of that name gives the same. */
  agrees: boolean;
}

/** `signature` is like `left(text, int4) text`, and may have several names, with spaces between. With no SQL, it agrees. */
export function forms(kind: Routine["kind"], signature: string, sql?: Routine["sql"]): Routine[] {
  const [, names = "", list = "", gives = ""] = /^(.+?)\((.*?)\) (.+)$/.exec(signature) ?? [];
  const takes = list ? list.split(", ") : [];
  const columns = gives.includes(" ")
    ? gives.split(", ").map((column) => column.split(" ") as [string, string])
    : undefined;
  const args = takes.map((_, index) => `$${index + 1}`);
  return names.split(" ").map((name) => {
    const same = /^\w/.test(name)
      ? `${kind === "scalar" ? "" : "@"}${name}(${args.join(", ")})`
      : args.toSpliced(-1, 0, name).join(" ");
    return { name, takes, gives, kind, columns, sql: sql ?? same, agrees: sql === undefined };
  });
}

export const scalar = (signature: string, sql?: Routine["sql"]): Routine[] => forms("scalar", signature, sql);

/** One form for each of the types, which stand in the place of `T`. */
export function each(types: string, make: (type: string) => Routine[]): Routine[] {
  return types.split(" ").flatMap(make);
}

/** An argument's text, if it is a constant. */
export const constantIn = ({ args }: Invocation, index: number): string | undefined => args[index]?.text ?? undefined;

export const typed = (sql: string, type: Type): Value => ({ sql, type });
