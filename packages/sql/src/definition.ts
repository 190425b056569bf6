/** Takes CREATE, ALTER, DROP, COMMENT, RESTORE and UNDROP apart. The SQL that runs is written anew from the parts. */
import {
  type Alteration,
  type ColumnDefinition,
  type Likeness,
  parseAlteration,
  parseLikeness,
  parseTableElements,
} from "./alteration.ts";
import type { ConstraintDefinition } from "./constraint-definition.ts";
import { Cursor, type Name } from "./cursor.ts";
import { parseCreateIndex, parseDropIndex } from "./index-definition.ts";
import { type MacroDefinition, parseCreateMacro, parseDropMacro } from "./macros.ts";
import { is, type Range } from "./tokens.ts";

export type RelationKind = "table" | "view";

/** What to do when the name is taken. */
export type IfExists = "fail" | "skip" | "replace";

export interface PointInTime {
  unit: "version" | "timestamp";
  value: Range;
}

/** `temporary` is set only by CREATE TEMP, and `dropsAtCommit` by its ON COMMIT DROP. */
export type Definition = { name: Name; temporary?: boolean; dropsAtCommit?: boolean } & (
  | { kind: "createSchema"; ifExists: IfExists }
  | { kind: "dropSchema"; missingOk: boolean; cascade: boolean }
  | { kind: "renameSchema"; newName: string }
  | {
      kind: "createTable";
      ifExists: IfExists;
      columns: ColumnDefinition[];
      constraints: ConstraintDefinition[];
      like?: Likeness;
    }
  | MacroDefinition
  | { kind: "createTableAs"; ifExists: IfExists; columnNames: string[]; query: Range; withNoData: boolean }
  | { kind: "createView"; ifExists: IfExists; columnNames: string[]; query: Range }
  | { kind: "alterTable"; missingOk: boolean; alteration: Alteration }
  | { kind: "rename"; object: RelationKind; missingOk: boolean; newName: string }
  | { kind: "drop"; object: RelationKind; missingOk: boolean }
  | { kind: "comment"; object: RelationKind | "schema" | "column"; text: Range }
  | { kind: "restore"; to: PointInTime }
  | { kind: "undrop" }
  // One that is not unique. `name` is its table's.
  | { kind: "createIndex" }
  | { kind: "dropIndex" }
);

export function parseDefinition(cursor: Cursor): Definition {
  const definition = parseBody(cursor);
  cursor.expectEnd();
  return definition;
}

function parseBody(cursor: Cursor): Definition {
  if (cursor.accept("create")) return cursor.sees("index", "unique") ? parseCreateIndex(cursor) : parseCreate(cursor);
  if (cursor.accept("drop index")) return parseDropIndex(cursor);
  if (cursor.accept("drop macro", "drop function")) return parseDropMacro(cursor);
  if (cursor.accept("alter")) return parseAlter(cursor);
  if (cursor.accept("drop")) return parseDrop(cursor);
  if (cursor.accept("comment")) return parseComment(cursor);
  if (cursor.accept("undrop table")) return { kind: "undrop", name: cursor.name() };
  cursor.expect("restore table", "undrop table");
  const name = cursor.name();
  const unit = cursor.sees("to version") ? "version" : "timestamp";
  cursor.expect("to version", "to timestamp");
  cursor.accept("as of");
  return { kind: "restore", name, to: { unit, value: cursor.fragment(`a ${unit}`) } };
}

/** Objects that other warehouses create in SQL, and that are managed outside it here. */
const managedElsewhere = {
  user: "users",
  role: "groups",
  group: "groups",
  share: "shares",
  secret: "secrets",
  database: "projects",
};

/** Those that are set by other statements here. */
const otherStatements = {
  policy: "Use ALTER TABLE … SET ROW FILTER, or ALTER COLUMN … SET MASK.",
  tag: "A tag is only a name. ALTER TABLE … SET TAG sets one, and ALTER TAG its policy.",
  "default privileges": "GRANT SELECT ON SCHEMA also covers the schema's later tables.",
};

function parseObject(cursor: Cursor, verb: string): RelationKind | "schema" {
  for (const object of ["table", "view", "schema"] as const) if (cursor.accept(object)) return object;
  if (cursor.peek()?.kind !== "word") throw cursor.unexpected("TABLE, VIEW or SCHEMA");
  const instead = Object.entries(otherStatements).find(([object]) => cursor.sees(object));
  if (instead) throw cursor.refuse(`${verb} ${instead[0].toUpperCase()} is not allowed.`, instead[1]);
  const things = Object.entries(managedElsewhere).find(([object]) => cursor.sees(object))?.[1];
  throw cursor.refuse(
    `${verb} ${cursor.peek()?.value.toUpperCase()} is not allowed: only tables, views, macros and schemas are.`,
    things && `Manage ${things} in the console, the CLI or the API.`,
  );
}

function parseCreate(cursor: Cursor): Definition {
  const replace = cursor.accept("or replace");
  if (replace && cursor.sees("schema")) throw cursor.refuse("A schema can't be replaced.", "Drop it, then create it.");
  if (cursor.accept("macro", "function")) return parseCreateMacro(cursor, replace);
  const temporary = cursor.accept("temp", "temporary", "local temp", "local temporary");
  if (temporary && !cursor.sees("table", "view")) throw cursor.unexpected("TABLE or VIEW");
  const created = parseCreated(cursor, replace);
  if (temporary) return { ...created, temporary };
  if (created.dropsAtCommit) throw cursor.refuse("ON COMMIT DROP is only for a temporary table.");
  return created;
}

function parseOnCommit(cursor: Cursor): { dropsAtCommit?: true } {
  if (cursor.sees("on commit delete"))
    throw cursor.refuse("ON COMMIT DELETE ROWS is not supported.", "Use ON COMMIT DROP.");
  if (cursor.accept("on commit drop")) return { dropsAtCommit: true };
  cursor.accept("on commit preserve rows");
  return {};
}

function parseCreated(cursor: Cursor, replace: boolean): Definition {
  const object = parseObject(cursor, "CREATE");
  const ifExists = replace ? "replace" : cursor.accept("if not exists") ? "skip" : "fail";
  const name = cursor.name();
  if (object === "schema") return { kind: "createSchema", name, ifExists };
  if (object === "table" && cursor.sees("like"))
    return { kind: "createTable", name, ifExists, columns: [], constraints: [], like: parseLikeness(cursor) };
  if (object === "table" && cursor.sees("(") && !is(cursor.peek(2), ",", ")")) {
    return {
      kind: "createTable",
      name,
      ifExists,
      ...cursor.bracketed(() => parseTableElements(cursor)),
      ...parseOnCommit(cursor),
    };
  }
  const columnNames = cursor.sees("(") ? cursor.columnNames() : [];
  const onCommit = object === "table" ? parseOnCommit(cursor) : {};
  cursor.expect("as");
  if (object === "view") return { kind: "createView", name, ifExists, columnNames, query: cursor.fragment("a query") };
  return { kind: "createTableAs", name, ifExists, columnNames, ...takeQueryAndEnding(cursor), ...onCommit };
}

/** Takes the rest of the statement: a query, and perhaps WITH [NO] DATA. */
export function takeQueryAndEnding(cursor: Cursor): { query: Range; withNoData: boolean } {
  const { text, tokens } = cursor.source;
  const ending = ["with no data", "with data"]
    .map((phrase) => phrase.split(" "))
    .find((words) => words.every((word, index) => is(tokens.at(index - words.length), word)));
  const withoutEnding = { text, tokens: tokens.slice(0, tokens.length - (ending?.length ?? 0)) };
  const query = new Cursor(withoutEnding, cursor.index).fragment("a query");
  cursor.index = tokens.length;
  return { query, withNoData: ending?.includes("no") ?? false };
}

function parseAlter(cursor: Cursor): Definition {
  const object = parseObject(cursor, "ALTER");
  const missingOk = object !== "schema" && cursor.accept("if exists");
  // No table inherits from another, so ONLY changes nothing.
  if (object === "table" && !is(cursor.peek(1), ".")) cursor.accept("only");
  const name = cursor.name();
  if (object === "table" && !cursor.sees("rename to")) {
    return { kind: "alterTable", name, missingOk, alteration: parseAlteration(cursor) };
  }
  if (cursor.sees("owner"))
    throw cursor.refuse("Owners aren't set by SQL.", "Give the schema a new owner in the console, the CLI or the API.");
  cursor.expect("rename to");
  const newName = cursor.identifier();
  return object === "schema"
    ? { kind: "renameSchema", name, newName }
    : { kind: "rename", object, name, missingOk, newName };
}

function parseDrop(cursor: Cursor): Definition {
  const object = parseObject(cursor, "DROP");
  const missingOk = cursor.accept("if exists");
  const name = cursor.name();
  const cascade = cursor.sees("cascade");
  cursor.accept("cascade", "restrict");
  return object === "schema"
    ? { kind: "dropSchema", name, missingOk, cascade }
    : { kind: "drop", object, name, missingOk };
}

function parseComment(cursor: Cursor): Definition {
  cursor.expect("on");
  const object = cursor.accept("column") ? "column" : parseObject(cursor, "COMMENT ON");
  const name = cursor.name();
  cursor.expect("is");
  if (cursor.peek()?.kind !== "string" && !cursor.sees("null")) throw cursor.unexpected("a string or NULL");
  return { kind: "comment", object, name, text: cursor.rangeFrom(cursor.index++) };
}
