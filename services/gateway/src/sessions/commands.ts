/** Tells the statements that the gateway answers itself from those that go to the lake. Pure. */
import {
  Cursor,
  foldName,
  parseStatement,
  quoteName,
  readSource,
  type Source,
  type Statement,
  splitStatements,
} from "@lakehouse/sql";
import { initialVariables, isolationLevels, transactionModes } from "./variables.ts";

/** With no value, it goes back to the session's first. */
export type Assignment = [name: string, value: string | undefined];

export type SessionCommand =
  | { kind: "set"; local: boolean; assignments: Assignment[]; tag: string }
  | { kind: "begin"; modes: Assignment[] }
  /** `chain` begins another transaction, with the same modes. */
  | { kind: "commit" | "rollback"; chain: boolean }
  | { kind: "savepoint" | "release" | "rollbackTo"; name: string }
  /** Drops the temporary tables, and with `all` resets the settings. */
  | { kind: "discard"; all: boolean };

export type LakeCommand =
  | { kind: "read" }
  /**
   * `counted` says that the count of rows follows the tag, `temporary` that it makes a temporary table or view, and
   * `returns` that it has RETURNING. `waits` is for a command such as GRANT, which takes effect only with the COMMIT, and
   * `alone` for REFRESH, which is part of no transaction.
   */
  | ({ kind: "write"; tag: string; counted: boolean; names?: TemporaryName } & Partial<
      Record<"temporary" | "returns" | "waits" | "alone", boolean>
    >);

/** A name that a statement gives to a table or view that may be temporary. It is a new one, or was renamed `from` another. */
export interface TemporaryName {
  name: string;
  from?: string;
  dropsAtCommit?: boolean;
}

export type Command =
  | SessionCommand
  | LakeCommand
  | { kind: "show"; name: string }
  | { kind: "empty" }
  /** With no name, all of them. */
  | { kind: "deallocate"; name: string | undefined };

/** A text's one statement stays whole, so that an error's position is one in the client's own text. */
export function statementsIn(text: string): string[] {
  const { statements, rest } = splitStatements(text);
  const all = rest ? [...statements, rest] : statements;
  return all.length === 1 && !/^\s*;/.test(text) ? [text] : all;
}

/** `recognise` picks out the statements that only one protocol has. */
export function commandOf<Other = never>(
  sql: string,
  recognise?: (source: Source) => Other | undefined,
): Command | Other {
  try {
    const cursor = new Cursor(readSource(sql));
    const command = takeOwn(cursor);
    if (command && cursor.done) return command;
    const other = recognise?.(cursor.source);
    if (other) return other;
    const statement = parseStatement(cursor.source);
    if (statement.class === "read") return { kind: "read" };
    if (statement.class === "command") {
      const alone = statement.actions[0]?.kind === "refreshMaterializedView";
      return { kind: "write", counted: false, tag: statement.tag, waits: true, alone };
    }
    const temporary = statement.class === "definition" && statement.temporary;
    const names = temporaryNameOf(statement);
    if (statement.kind === "createTableAs") return { kind: "write", counted: true, tag: "SELECT", temporary, names };
    const counted = statement.class === "write" && statement.kind !== "truncate";
    if (counted) {
      const tag = statement.kind.toUpperCase().replace("INSERT", "INSERT 0");
      return { kind: "write", counted, tag, ...(statement.returning && { returns: true }) };
    }
    const [verb, ...words] = cursor.source.tokens.slice(0, 6).map(({ value }) => value.toUpperCase());
    const object =
      words.find((word) => ["TABLE", "VIEW", "SCHEMA", "INDEX", "MACRO", "FUNCTION"].includes(word)) ?? "TABLE";
    return { kind: "write", counted, tag: verb === "COMMENT" ? verb : `${verb} ${object}`, temporary, names };
  } catch {
    // Catalog will refuse it for the same reason, and keep a record of that.
    return { kind: "read" };
  }
}

function temporaryNameOf(statement: Statement): TemporaryName | undefined {
  if (statement.class !== "definition") return undefined;
  const [name = "", schema = "temp"] = statement.name.parts.map(foldName).reverse();
  if (statement.temporary) return { name, dropsAtCommit: statement.dropsAtCommit };
  const renames = statement.kind === "rename" && ["temp", "pg_temp"].includes(schema);
  return renames ? { name: foldName(statement.newName), from: name } : undefined;
}

const resettable = Object.keys(initialVariables).filter((name) => !transactionModes.includes(name));

function takeOwn(cursor: Cursor): Command | undefined {
  const name = (): string => {
    const value = cursor.peek()?.value ?? "";
    cursor.identifier();
    return value;
  };
  if (cursor.accept("set")) return takeSet(cursor);
  if (cursor.accept("reset")) {
    const names = cursor.accept("all") ? resettable : [takeVariable(cursor)];
    return { kind: "set", local: false, assignments: names.map((each) => [each, undefined]), tag: "RESET" };
  }
  if (cursor.accept("show")) {
    const variable = takeVariable(cursor);
    return Object.hasOwn(initialVariables, variable) ? { kind: "show", name: variable } : undefined;
  }
  if (cursor.accept("begin work", "begin transaction", "begin", "start transaction")) {
    return { kind: "begin", modes: takeModes(cursor, "") };
  }
  const commits = cursor.accept("commit", "end");
  if (commits || cursor.accept("rollback", "abort")) {
    cursor.accept("work", "transaction");
    if (!commits && cursor.accept("to savepoint", "to")) return { kind: "rollbackTo", name: name() };
    cursor.accept("and no chain");
    return { kind: commits ? "commit" : "rollback", chain: cursor.accept("and chain") };
  }
  if (cursor.accept("savepoint")) return { kind: "savepoint", name: name() };
  if (cursor.accept("release savepoint", "release")) return { kind: "release", name: name() };
  if (cursor.accept("deallocate prepare", "deallocate")) {
    return { kind: "deallocate", name: cursor.accept("all") ? undefined : name() };
  }
  if (cursor.accept("discard all")) return { kind: "discard", all: true };
  return cursor.accept("discard temp", "discard temporary") ? { kind: "discard", all: false } : undefined;
}

function takeVariable(cursor: Cursor): string {
  if (cursor.accept("time zone")) return "timezone";
  if (cursor.accept("transaction isolation level")) return "transaction_isolation";
  if (cursor.accept("names")) return "client_encoding";
  if (cursor.accept("schema")) return "search_path";
  return cursor.accept("session authorization") ? "role" : cursor.name().parts.join(".").toLowerCase();
}

function takeSet(cursor: Cursor): Command {
  const set = (local: boolean, assignments: Assignment[]): Command => ({ kind: "set", local, assignments, tag: "SET" });
  if (cursor.accept("session characteristics as transaction")) return set(false, takeModes(cursor, "default_"));
  if (cursor.accept("transaction")) return set(true, takeModes(cursor, ""));
  const local = cursor.accept("local");
  if (!cursor.sees("session authorization")) cursor.accept("session");
  const name = takeVariable(cursor);
  cursor.accept("to", "=");
  if (cursor.accept("default", "local")) return set(local, [[name, undefined]]);
  const values = cursor.list(() => {
    const { kind, value = "" } = cursor.peek() ?? {};
    const { start, end } = cursor.fragment("a value", ",");
    if (kind !== "quoted" && kind !== "string") return cursor.source.text.slice(start, end);
    const text = kind === "quoted" ? value : value.replace(/^e?'|'$/gi, "").replaceAll("''", "'");
    return name === "search_path" ? quoteName(text) : text;
  });
  return set(local, [[name, values.join(", ")]]);
}

function takeModes(cursor: Cursor, prefix: string): Assignment[] {
  const assignments: Assignment[] = [];
  for (;;) {
    const level = isolationLevels.find((each) => cursor.accept(`isolation level ${each}`));
    if (level) assignments.push([`${prefix}transaction_isolation`, level]);
    else if (cursor.accept("read only")) assignments.push([`${prefix}transaction_read_only`, "on"]);
    else if (cursor.accept("read write")) assignments.push([`${prefix}transaction_read_only`, "off"]);
    else if (!cursor.accept(",", "not deferrable", "deferrable")) return assignments;
  }
}
