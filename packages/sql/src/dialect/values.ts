/** An expression in DuckDB's SQL that has a type of Postgres's, and how such are put together. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Connection, referenceTypes } from "../postgres/references.ts";
import { quoteText } from "../quote.ts";
import { maxStatementBytes } from "../source.ts";
import { runtimeFunction } from "./runtime/index.ts";
import type { Type } from "./types.ts";

export interface Value {
  /** It binds as tightly as a name does. */
  sql: string;
  type: Type;
  /** For a constant: as Postgres would read it, or null. */
  text?: string | null;
  /** For a constant: SQL without a cast, which an INSERT can give to a column of its type. */
  plain?: string;
  /** For a parameter of no known type: told of the one that it is first taken as. */
  infer?(type: Type): void;
  /** A quotient that hasn't yet been rounded to the digits that can be trusted. */
  isRaw?: boolean;
  /** For a row. */
  fields?: Named[];
}

export interface Named extends Value {
  name: string;
}

/** What a statement's meaning depends on besides its text and its tables. */
export interface Locale {
  /** A name of the tz database. */
  timeZone: string;
  /** For the functions and casts that ask about the catalog. */
  connection?: Connection;
}

/** Looks up the number for a name of one of the reference types, or the name for a number. */
export function referenced(
  { name }: Type,
  wanted: "number" | "name",
  sql: string,
  { connection = noConnection }: Locale,
): string {
  return `CAST((${referenceTypes[name]?.[wanted](sql, connection)}) AS ${wanted === "name" ? "VARCHAR" : "BIGINT"})`;
}

export const noConnection: Connection = { processId: 0, searchPath: [], settings: { server_version: "15.0" } };

export const fail = (message: string): string => `error(${quoteText(message)})`;

/** Calls one of the functions in `runtime/`, which take and give text. */
export const runtime = (name: string, ...args: string[]): string =>
  `${runtimeFunction}('${name}', [${args.map((arg) => `CAST(${arg} AS VARCHAR)`).join(", ")}])`;

const isConstant = (sql: string): boolean =>
  /^(\(?-?[\d.]+(e[-+]\d+)?\)?|'[^']*'|NULL|CAST\((NULL|'[^']*'|-?[\d.]+) AS [A-Z\d(), ]+\))$/.test(sql);
const isCheap = (sql: string): boolean => sql.length <= 240 && !/random\(|uuid\w*\(|SELECT /.test(sql);

/**
 * Puts the arguments in the places of `$1`, `$2` and so on. If one that is long or volatile has several, they are all
 * worked out once, as a lambda's parameter, so that nesting can't make the text grow exponentially.
 */
export function fill(template: string, ...args: string[]): string {
  const uses = (index: number): number => template.split(new RegExp(`\\$${index + 1}(?!\\d)`)).length - 1;
  const put = (texts: string[]): string => template.replace(/\$(\d+)/g, (_, number) => texts[number - 1] ?? "NULL");
  const hasLambda = template.includes("lambda ");
  const isShared = args.some(
    (arg, index) =>
      !isConstant(arg) && (hasLambda ? /SELECT | OVER /.test(arg) || !isCheap(arg) : uses(index) > 1 && !isCheap(arg)),
  );
  const fields = args.flatMap((arg, index) => (isConstant(arg) ? [] : `a${index} := ${arg}`));
  const sql = isShared
    ? `(list_transform([struct_pack(${fields.join(", ")})], lambda __v: ${put(args.map((arg, index) => (isConstant(arg) ? arg : `__v.a${index}`)))})[1])`
    : `(${put(args)})`;
  if (sql.length <= 2 * maxStatementBytes) return sql;
  throw new LakehouseError("STATEMENT_TOO_LARGE", "The statement is too complex to translate from Postgres's dialect.");
}
