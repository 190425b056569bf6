/**
 * The guard of Spark's dialect. It parses a query by a grammar of its own, and writes a new one from what it understood.
 *
 * None of the caller's text reaches Spark as it was. Every name is quoted and every string escaped, so the only keywords
 * are those that this grammar prints, and Spark can't read a construct into the text that the guard didn't see. FROM is
 * printed only to begin a FROM clause, in which every table has a name that the guard made.
 */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Json } from "../quote.ts";
import { query } from "./query.ts";
import { foldSparkName } from "./quote.ts";
import { readSparkSource } from "./tokens.ts";
import { type NamedTable, Walk } from "./walk.ts";

export interface GuardedQuery {
  sql: string;
  /** They are not yet resolved or authorised. */
  tables: NamedTable[];
  /** Folded. A column that isn't among them can't affect the result. Undefined if any column can. */
  columns: string[] | undefined;
}

/** `parameters` is a list for `?`, or an object for `:name`. */
export function guardSparkQuery(text: string, parameters?: Json): GuardedQuery {
  const walk = new Walk(readSparkSource(text), byName(parameters));
  if (!walk.sees("select", "with", "values", "("))
    throw walk.refuse("Only a SELECT runs on Spark.", "Send other statements without an engine.");
  const sql = query(walk);
  walk.expectEnd();
  const [unused] = walk.unused;
  if (unused) throw new LakehouseError("INVALID_REQUEST", `The statement has no parameter ${unused}.`);
  return { sql, tables: [...walk.tables.values()], columns: walk.takesAllColumns ? undefined : [...walk.names] };
}

function byName(given: Json | undefined): Map<string, Json> {
  if (Array.isArray(given)) return new Map(given.map((value, index) => [String(index + 1), value]));
  if (given != null && typeof given !== "object")
    throw new LakehouseError("INVALID_REQUEST", "`parameters` must be a list or an object.");
  return new Map(Object.entries(given ?? {}).map(([name, value]) => [foldSparkName(name), value]));
}
