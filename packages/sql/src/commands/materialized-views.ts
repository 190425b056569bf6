/** CREATE, ALTER, DROP and REFRESH MATERIALIZED VIEW, each from after those words. */
import type { Cursor } from "../cursor.ts";
import { takeQueryAndEnding } from "../definition.ts";
import { type Action, type CommandStatement, type Schedule, textOf, type ViewOptions } from "./actions.ts";
import { parseRule } from "./rules.ts";

type Parsed = Pick<CommandStatement, "names" | "actions" | "missingOk">;

const schedules: Record<string, Schedule> = {
  manual: "manual",
  hourly: "hourly",
  daily: "daily",
  weekly: "weekly",
  "on change": "on_change",
  cron: "cron",
};

function takeString(cursor: Cursor, wanted: string): string {
  const token = cursor.peek();
  if (token?.kind !== "string" || !token.value.startsWith("'")) throw cursor.unexpected(wanted);
  cursor.index++;
  return token.value.slice(1, -1).replaceAll("''", "'");
}

function parseOptions(cursor: Cursor): ViewOptions {
  const options: ViewOptions = {};
  if (cursor.accept("refresh")) {
    options.refresh = Object.entries(schedules).find(([phrase]) => cursor.accept(phrase))?.[1];
    if (!options.refresh) throw cursor.unexpected("MANUAL, HOURLY, DAILY, WEEKLY, ON CHANGE or CRON");
    if (options.refresh === "cron") {
      const expression = takeString(cursor, "a cron expression in single quotes");
      const timeZone = cursor.accept("at time zone") ? takeString(cursor, "a time zone in single quotes") : "UTC";
      options.cron = { expression, timeZone };
    }
  }
  if (cursor.accept("accepts narrowed")) options.acceptsNarrowed = true;
  else if (cursor.accept("refuses narrowed")) options.acceptsNarrowed = false;
  return options;
}

function takeQuery(cursor: Cursor): string {
  cursor.expect("as");
  const { query, withNoData } = takeQueryAndEnding(cursor);
  if (withNoData) throw cursor.refuse("A materialized view is built when it is made, so it takes no WITH NO DATA.");
  return textOf(cursor, query);
}

export function parseCreateView(cursor: Cursor, replace: boolean): Parsed {
  const ifExists = replace ? "replace" : cursor.accept("if not exists") ? "skip" : "fail";
  const name = cursor.name();
  const options = parseOptions(cursor);
  return { names: [name], actions: [{ kind: "createMaterializedView", ifExists, ...options, sql: takeQuery(cursor) }] };
}

export function parseAlterView(cursor: Cursor): Parsed {
  const missingOk = cursor.accept("if exists");
  const names = [cursor.name()];
  const rule = parseRule(cursor, "relation");
  if (rule) return { names, missingOk, actions: [rule] };
  if (cursor.sees("rename"))
    throw cursor.refuse("A materialized view can't be renamed.", "Create one with the new name, and drop this one.");
  const altered = (change: ViewOptions & { sql?: string }): Action[] => [
    { kind: "alterMaterializedView", missingOk, ...change },
  ];
  if (cursor.sees("as")) return { names, actions: altered({ sql: takeQuery(cursor) }) };
  cursor.expect("set", "as");
  if (!cursor.sees("refresh", "accepts narrowed", "refuses narrowed"))
    throw cursor.unexpected("REFRESH, ACCEPTS NARROWED or REFUSES NARROWED");
  return { names, actions: altered(parseOptions(cursor)) };
}

export function parseDropView(cursor: Cursor): Parsed {
  const missingOk = cursor.accept("if exists");
  const name = cursor.name();
  cursor.accept("cascade", "restrict");
  return { names: [name], actions: [{ kind: "dropMaterializedView", missingOk }] };
}

export function parseRefreshView(cursor: Cursor): Parsed {
  // Readers never wait for a refresh, so CONCURRENTLY changes nothing.
  if (!cursor.sees("concurrently .")) cursor.accept("concurrently");
  const name = cursor.name();
  cursor.accept("with data");
  return { names: [name], actions: [{ kind: "refreshMaterializedView", force: cursor.accept("force") }] };
}
