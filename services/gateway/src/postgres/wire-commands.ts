/** Recognises the statements that only the Postgres wire has. Pure. */
import { Cursor, type Range } from "@lakehouse/sql";
import { postgresTypes } from "@lakehouse/sql/postgres";
import { type Command, commandOf } from "../sessions/commands.ts";
import { type Copy, takeCopy } from "./copy/statement.ts";
import { type Declare, type Fetch, takeDeclare, takeFetch } from "./cursors.ts";
import { takeName } from "./literals.ts";
import { type SessionCall, takeSessionCalls } from "./session-calls.ts";
import { notSupported } from "./wire-error.ts";

type OwnCommand =
  | Copy
  | Declare
  | Fetch
  /** With no name, all cursors. */
  | { kind: "close"; name: string | undefined }
  | { kind: "prepare"; name: string; sql: string; typeOids: number[] }
  /** `given` is the SQL of each argument. */
  | { kind: "execute"; name: string; given: string[] }
  | { kind: "calls"; calls: SessionCall[] }
  /** It stands for these statements, each on one table, in one transaction. */
  | { kind: "several"; statements: string[]; tag: string }
  /** It clears what a session can't have. */
  | { kind: "nothing"; tag: string }
  | { kind: "refused"; error: unknown };

export type WireCommand = Command | OwnCommand;

export function wireCommandOf(sql: string): WireCommand {
  return commandOf<OwnCommand>(sql, (source) => {
    try {
      const cursor = new Cursor(source);
      const command = takeOwn(cursor);
      if (command) cursor.expectEnd();
      return command;
    } catch (error) {
      return { kind: "refused", error };
    }
  });
}

const textOf = ({ source }: Cursor, { start, end }: Range): string => source.text.slice(start, end);

function takeOwn(cursor: Cursor): OwnCommand | undefined {
  if (cursor.accept("select")) {
    const calls = takeSessionCalls(cursor);
    return calls && { kind: "calls", calls };
  }
  if (cursor.accept("copy")) return takeCopy(cursor);
  if (cursor.accept("declare")) return takeDeclare(cursor);
  if (cursor.accept("fetch")) return takeFetch(cursor, "FETCH");
  if (cursor.accept("move")) return takeFetch(cursor, "MOVE");
  if (cursor.accept("close")) return { kind: "close", name: cursor.accept("all") ? undefined : takeName(cursor) };
  if (cursor.accept("prepare")) return takePrepare(cursor);
  if (cursor.accept("execute")) {
    const name = takeName(cursor);
    return { kind: "execute", name, given: cursor.done ? [] : cursor.row().map((range) => textOf(cursor, range)) };
  }
  if (cursor.accept("unlisten")) {
    if (!cursor.accept("*")) cursor.identifier();
    return { kind: "nothing", tag: "UNLISTEN" };
  }
  if (cursor.sees("listen", "notify")) throw notSupported("There is no LISTEN or NOTIFY.", "Follow the lake's events.");
  const cleared = ["discard plans", "discard sequences"].find((phrase) => cursor.accept(phrase));
  return cleared ? { kind: "nothing", tag: cleared.toUpperCase() } : takeSeveral(cursor);
}

function takePrepare(cursor: Cursor): OwnCommand {
  if (cursor.sees("transaction") && cursor.peek(1)?.kind === "string")
    throw notSupported("There is no two-phase commit.");
  const name = takeName(cursor);
  const typeOids = cursor.sees("(") ? cursor.row().map((range) => oidOf(textOf(cursor, range))) : [];
  cursor.expect("as");
  if (!cursor.sees("select", "values", "table", "with", "from", "(", "insert", "update", "delete", "merge"))
    throw cursor.unexpected("a query or a write");
  return { kind: "prepare", name, typeOids, sql: textOf(cursor, cursor.fragment("a statement")) };
}

const aliases: Record<string, string> = { int: "int4", decimal: "numeric", float: "float8", char: "bpchar" };

/** As in Postgres, a parameter's type has no length or precision. */
function oidOf(written: string): number {
  const words = written.toLowerCase().replace(/\(.*\)|\[\s*\]|"|pg_catalog\./g, "");
  const name = words.trim().replace(/\s+/g, " ");
  if (name === "unknown") return 0;
  const type = postgresTypes.find((each) => each.name === (aliases[name] ?? name) || each.spelling === name);
  if (!type) throw notSupported(`A parameter can't have the type ${written}.`);
  return written.endsWith("]") ? type.arrayOid : type.oid;
}

function takeSeveral(cursor: Cursor): OwnCommand | undefined {
  const verbs = ["drop table", "drop view", "drop schema", "truncate table", "truncate"];
  const verb = verbs.find((phrase) => cursor.accept(phrase));
  if (!verb) return undefined;
  const isDrop = verb.startsWith("drop");
  const opening = `${verb}${isDrop && cursor.accept("if exists") ? " if exists" : ""}`.toUpperCase();
  const first = cursor.index;
  const names = cursor.list(() => {
    if (!isDrop && cursor.peek(1)?.kind !== "symbol" && cursor.peek(1)) cursor.accept("only");
    return textOf(cursor, cursor.name());
  });
  // No table has a sequence or an enforced foreign key, so these change nothing for TRUNCATE.
  if (!isDrop) cursor.accept("restart identity", "continue identity");
  const ending = isDrop && cursor.sees("cascade") ? " CASCADE" : "";
  cursor.accept("cascade", "restrict");
  const isPlain = isDrop ? names.length === 1 : names[0] === textOf(cursor, cursor.rangeFrom(first));
  if (!cursor.done || isPlain) return undefined;
  const statements = names.map((name) => `${opening} ${name}${ending}`);
  return { kind: "several", statements, tag: isDrop ? verb.toUpperCase() : "TRUNCATE TABLE" };
}
