/** A SELECT of nothing but functions that act on the session, which the gateway answers itself. */
import type { Cursor } from "@lakehouse/sql";
import type { Session } from "../sessions/session.ts";
import { variableNamed } from "../sessions/variables.ts";
import { takeName, takeString } from "./literals.ts";
import type { Given } from "./parameters.ts";

/** A constant, or the index of a parameter. */
type Argument = string | null | number;

export interface SessionCall {
  name: string;
  column: string;
  given: Argument[];
}

/** With the number of their arguments. A session can take no advisory lock, so there is never one to free. */
const functions = new Map([
  ["set_config", 3],
  ["current_setting", 1],
  ["pg_advisory_unlock_all", 0],
]);

/** The cursor stands after SELECT. Undefined for any other query, which is the lake's to answer. */
export function takeSessionCalls(cursor: Cursor): SessionCall[] | undefined {
  const calls: SessionCall[] = [];
  do {
    const call = takeCall(cursor);
    if (!call) return undefined;
    calls.push(call);
  } while (cursor.accept(","));
  // pgAdmin sets a setting only if the server has it.
  const guarded = cursor.accept("from pg_settings where name =", "from pg_show_all_settings ( ) where name =");
  if (guarded && takeArgument(cursor) !== calls[0]?.given[0]) return undefined;
  return cursor.done && calls.some(({ name }) => name !== "current_setting") ? calls : undefined;
}

function takeCall(cursor: Cursor): SessionCall | undefined {
  cursor.accept("pg_catalog .");
  const name = [...functions.keys()].find((each) => cursor.accept(`${each} (`));
  if (!name) return undefined;
  const given: Argument[] = [];
  while (!cursor.accept(")")) {
    const argument = given.length === 0 || cursor.accept(",") ? takeArgument(cursor) : undefined;
    if (argument === undefined) return undefined;
    given.push(argument);
  }
  if (given.length !== functions.get(name)) return undefined;
  return { name, given, column: cursor.accept("as") ? takeName(cursor) : name };
}

function takeArgument(cursor: Cursor): Argument | undefined {
  const { kind, value = "" } = cursor.peek() ?? {};
  let argument: Argument;
  if (kind === "string") argument = takeString(cursor);
  else if (cursor.accept("true", "false", "null")) argument = value === "null" ? null : value;
  else if (kind === "parameter" && /^\$[1-9]/.test(value)) {
    argument = Number(value.slice(1)) - 1;
    cursor.index++;
  } else return undefined;
  cursor.accept(": : text", ": : varchar", ": : boolean", ": : bool");
  return argument;
}

/** Makes the calls in order, and gives their results. */
export function callInSession(session: Session, calls: SessionCall[], parameters: Given[]): string[] {
  return calls.map(({ name, given }) => {
    if (name === "pg_advisory_unlock_all") return "";
    const [setting, value, local] = given.map((each) =>
      (typeof each === "number" ? parameters[each] : each)?.toString(),
    );
    const variable = variableNamed(setting ?? "");
    if (name === "set_config") session.set([[variable, value]], /^(t|true|on|y|yes|1)$/i.test(local ?? ""));
    return session.state.variables[variable] ?? "";
  });
}
