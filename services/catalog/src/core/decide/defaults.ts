/** Checks a column's default, and decides how it is stored. */
import { refuseTemplateTokens } from "@lakehouse/ducklake";
import { identityNames } from "@lakehouse/engine";
import { foldName, parseType, quoteText, type Range, tokenize } from "@lakehouse/sql";
import { inspectConstant, traced } from "../guard/inspect.ts";
import { requireZoneFree } from "../guard/time-zone.ts";
import type { Request } from "./decision.ts";

export interface Default {
  /** Null for NULL. */
  sql: string | null;
  /** A literal for the rows that are there when the column is added, if one literal can stand for them all. */
  initial?: string;
}

/** Words that DuckDB parses as columns and then finds to be functions. */
const niladic = /^(current_\w+|localtime(stamp)?|session_user|user)$/;

/** Their value differs from row to row, or only the statement's own engine knows it. */
const unforeseeable = new Set([
  "gen_random_uuid",
  "random",
  "uuid",
  "uuidv4",
  "uuidv7",
  "current_catalog",
  "current_database",
  ...identityNames,
]);

export async function resolveDefault(
  { context, source, expansion }: Request,
  type: string,
  value: Range,
): Promise<Default> {
  const { text, outline } = await inspectConstant(context, source, value, "A default");
  // This is how DuckLake parses it, whenever it loads the project.
  await traced(source, [], context.parser.outline(`SELECT ${text}`));
  const computed = await traced(source, [], context.parser.evaluate(`CAST((${text}) AS ${type})`));
  await requireZoneFree(expansion, "A default", `SELECT CAST((${text}) AS ${type})`);
  refuseTemplateTokens(`${text} ${computed}`, "A default");

  const words = tokenize(text).flatMap(({ kind, value }) => (/word|quoted/.test(kind) ? foldName(value) : []));
  const constant = outline.functions.length === 0 && !words.some((word) => niladic.test(word));
  if (constant && computed === null) return { sql: null };
  // The cast finds its fields by name once the struct has more of them.
  if (type.includes("STRUCT(")) return { sql: `CAST(${text} AS ${type})` };
  if (!survivesAsText(type) || computed?.includes("\0")) return { sql: text };

  const literal = computed === null ? "NULL" : quoteText(computed);
  const initial = words.some((word) => unforeseeable.has(word)) ? undefined : literal;
  return { sql: constant ? literal : text, initial };
}

function survivesAsText(type: string): boolean {
  return parseType(type).kind === "scalar" && !/^(VARIANT|GEOMETRY)/.test(type);
}
