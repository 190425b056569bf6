/** Classifies a statement from its tokens alone, and takes its outer form apart. */
import type { CommandStatement } from "./commands/actions.ts";
import { parseGrantee, parseSecurable, type Securable } from "./commands/grants.ts";
import { parseCommand } from "./commands/parse.ts";
import { Cursor, type Name } from "./cursor.ts";
import { type Definition, parseDefinition } from "./definition.ts";
import type { Source } from "./source.ts";
import { is, type Range } from "./tokens.ts";
import { parseWrite, type Write, writeVerbs } from "./write.ts";

export type Read =
  | { kind: "query"; query: Range; explain?: "plan" | "analyze" }
  | { kind: "history"; table: Name }
  | { kind: "grants"; on?: Securable; grantee?: string }
  | { kind: "macros" }
  | { kind: "create"; object: ShownObject; name: Name };

export type ShownObject = "relation" | "schema" | "macro";

const shownObjects: Record<string, ShownObject> = {
  table: "relation",
  view: "relation",
  "materialized view": "relation",
  schema: "schema",
  macro: "macro",
  function: "macro",
};

export type Statement =
  | ({ class: "read" } & Read)
  | ({ class: "write" } & Write)
  | ({ class: "definition" } & Definition)
  | ({ class: "command" } & CommandStatement);

export const queryWords = ["select", "from", "values", "table", "pivot", "pivot_wider", "unpivot", "pivot_longer"];
export const describeWords = ["describe", "desc", "summarize", "show"];
const definitionVerbs = ["create", "alter", "drop", "comment", "restore", "undrop"];

const outsideSql = (what: string): string => `${what} in the console, the CLI or the API.`;
const transactionHint = "A transaction needs a session. Make one with POST /v1/sessions, and give its id as sessionId.";
const refusedVerbs: Record<string, string | undefined> = {
  abort: transactionHint,
  analyze: undefined,
  attach: undefined,
  begin: transactionHint,
  call: undefined,
  checkpoint: undefined,
  commit: transactionHint,
  copy: outsideSql("Import a file or download a result"),
  deallocate: undefined,
  detach: undefined,
  end: transactionHint,
  execute: "Send parameters with the statement.",
  export: undefined,
  force: undefined,
  import: outsideSql("Import a file"),
  install: undefined,
  load: undefined,
  optimize: outsideSql("Write ALTER TABLE … CLUSTER BY, or maintain the table"),
  pragma: undefined,
  prepare: "Send parameters with the statement.",
  refresh: outsideSql("Write REFRESH MATERIALIZED VIEW, or refresh a mount"),
  reset: undefined,
  release: transactionHint,
  rollback: transactionHint,
  savepoint: transactionHint,
  set: undefined,
  start: transactionHint,
  use: "Name the project and the default schema in the request.",
  vacuum: outsideSql("Maintain the table"),
};

export function parseStatement(source: Source): Statement {
  const cursor = new Cursor(source);
  if (cursor.accept("explain")) return { class: "read", ...parseExplain(cursor) };
  if (cursor.sees("describe history") && cursor.peek(2) && !is(cursor.peek(2), ".")) {
    cursor.index += 2;
    const table = cursor.name();
    cursor.expectEnd();
    return { class: "read", kind: "history", table };
  }
  const shown = parseShow(cursor);
  if (shown) return { class: "read", ...shown };
  const command = parseCommand(cursor);
  if (command) return { class: "command", ...command };
  if (cursor.sees(...definitionVerbs)) return { class: "definition", ...parseDefinition(cursor) };
  if (writesRows(cursor)) return { class: "write", ...parseWrite(cursor) };
  return { class: "read", kind: "query", query: takeQuery(cursor) };
}

/** The forms that DuckDB lacks. */
function parseShow(cursor: Cursor): Read | undefined {
  if (is(cursor.peek(2), ".")) return undefined;
  const object = Object.entries(shownObjects).find(([words]) => cursor.accept(`show create ${words}`))?.[1];
  if (!object && cursor.accept("show create"))
    throw cursor.unexpected("TABLE, VIEW, MATERIALIZED VIEW, SCHEMA or MACRO");
  const read: Read | undefined = object
    ? { kind: "create", object, name: cursor.name() }
    : cursor.accept("show macros")
      ? { kind: "macros" }
      : parseShowGrants(cursor);
  if (read) cursor.expectEnd();
  return read;
}

function parseShowGrants(cursor: Cursor): Read | undefined {
  if (!cursor.accept("show grants")) return undefined;
  const on = cursor.accept("on") ? parseSecurable(cursor) : undefined;
  const grantee = cursor.accept("to", "for") ? parseGrantee(cursor) : undefined;
  return { kind: "grants", on, grantee };
}

function writesRows(start: Cursor): boolean {
  if (!start.sees("with")) return start.sees("truncate", ...writeVerbs);
  const cursor = new Cursor(start.source, start.index);
  cursor.skipCtes();
  return cursor.sees(...writeVerbs);
}

function parseExplain(cursor: Cursor): Read {
  const explain = cursor.accept("analyze", "analyse", "( analyze )") ? "analyze" : "plan";
  if (writesRows(cursor) || cursor.sees("grant", "revoke", "refresh", ...definitionVerbs))
    throw cursor.refuse("EXPLAIN takes only reads.");
  return { kind: "query", query: takeQuery(cursor), explain };
}

function takeQuery(cursor: Cursor): Range {
  if (cursor.sees("with", "(", ...queryWords, ...describeWords)) return cursor.fragment("a query");
  const verb = Object.keys(refusedVerbs).find((each) => cursor.sees(each));
  if (!verb) throw cursor.unexpected("a statement");
  throw cursor.refuse(`${verb.toUpperCase()} statements are not allowed.`, refusedVerbs[verb]);
}
