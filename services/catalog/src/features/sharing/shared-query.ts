/** The guarded query whose result a recipient gets, and what that result depends on. */

import { templateToken } from "@lakehouse/ducklake";
import { volatileNames } from "@lakehouse/engine";
import { variables } from "@lakehouse/plans";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, foldName, is, quoteName, readSource, type Spliced, tokenize } from "@lakehouse/sql";
import { withoutNeedlessBarriers } from "../../core/decide/barriers.ts";
import { digestOf, shortcutsFor } from "../../core/decide/shortcuts.ts";
import { Expansion } from "../../core/guard/expansion.ts";
import type { Place } from "../../core/guard/resolve.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";
import { impersonate } from "../../core/identity/impersonation.ts";
import type { Recipient } from "./records.ts";

export interface SharedQuery {
  sql: Spliced;
  columns: Column[];
  tableIds: number[];
  /** A digest of the guarded SQL and its variables. Recipients under the same effective policy get the same key. */
  policyKey: string;
}

export function selectAll(schema: string, table: string): string {
  return `SELECT * FROM ${quoteName(schema, table)}`;
}

/** `expansion` must use the context that `grantedTo` returns for this recipient. */
export async function sharedQuery(
  expansion: Expansion,
  { id, label }: Pick<Recipient, "id" | "label">,
  { schema, name }: Place,
): Promise<SharedQuery> {
  const { context } = expansion;
  const caller = impersonate({ id, name: label, groups: [] });
  const source = readSource(selectAll(schema.name, name));
  const whole = { start: 0, end: source.text.length };
  const scope = { searchPath: [schema.name], reader: caller, subject: caller, trail: [] };
  const request = { context, caller, expansion, written: source.text, source, parameters: {}, scope };
  Object.assign(expansion.variables, { [variables.user]: label, [variables.schema]: schema.name });

  const sql = await withoutNeedlessBarriers(request, whole, await rewriteQuery(expansion, source, whole, scope));
  if (expansion.datasets.length > 0) {
    throw new LakehouseError("FAILED_PRECONDITION", "A share can't read a mount, whose changes have no versions.", {
      hint: "Import the dataset, or keep a materialized view of it.",
    });
  }
  // This drops the recipient's name from the variables unless the query asks for it.
  await shortcutsFor(request, sql.text, undefined, true);
  expansion.flags.meetsTemplateTokens ||= templateToken.test(sql.text + JSON.stringify(expansion.variables));
  const described = await rewriteQuery(new Expansion(context, "describe"), source, whole, scope);
  const columns = await context.parser.describe(described.text);
  const tableIds = [...new Set(expansion.scans.map(({ shape }) => shape.id))];
  const policyKey = digestOf([context.project.name, tableIds, sql.text, expansion.variables, columns]);
  return { sql, columns, tableIds, policyKey };
}

const minuteMs = 60_000;
const dayMs = 86_400_000;

/** Numbers the period for which a result stays valid: always 0, or the day or minute if the SQL is volatile. Pure. */
export function clockPeriod(sql: string, now: number): number {
  const tokens = tokenize(sql);
  const used = tokens.flatMap(({ kind, value }, at) => {
    const name = kind === "word" || kind === "quoted" ? foldName(value) : "";
    // A column may well be called `age` or `uuid`.
    const acts =
      is(tokens[at + 1], "(") || is(tokens[at - 1], "using") || /^(current_|localtime|tablesample)/.test(name);
    return volatileNames.has(name) && acts ? [name] : [];
  });
  if (used.length === 0) return 0;
  return Math.floor(now / (used.every((name) => name === "current_date" || name === "today") ? dayMs : minuteMs));
}
