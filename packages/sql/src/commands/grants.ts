/** GRANT and REVOKE. Our privileges are coarser than SQL's, so a statement that would give or take more than it says is refused. */
import type { Cursor } from "../cursor.ts";
import { is } from "../tokens.ts";
import type { Action, CommandStatement, Level, Privilege } from "./actions.ts";

/** What a grant is on. */
export interface Securable extends Pick<CommandStatement, "level" | "names"> {
  everyTable: boolean;
}

const changes = ["insert", "update", "delete"];
const onProject: Record<string, Privilege> = {
  "create schema": "create_schema",
  share: "share",
  "read reports": "read_reports",
};
const maxPairs = 1000;

export function parseGrant(cursor: Cursor): CommandStatement {
  const revokes = cursor.accept("revoke");
  if (!revokes) cursor.expect("grant");
  const start = cursor.index;
  const words = new Set(cursor.list(() => takePrivilege(cursor)));
  if (cursor.sees("to", "from"))
    throw cursor.refuse("A role can't be granted.", "Add the principal to a group in the console, the CLI or the API.");
  cursor.expect("on");
  const { level, names, everyTable } = parseSecurable(cursor);
  cursor.expect(revokes ? "from" : "to");
  const grantees = new Set(cursor.list(() => parseGrantee(cursor)));
  if (revokes) cursor.accept("cascade", "restrict");
  else if (cursor.sees("with grant option"))
    throw cursor.refuse("Only a schema's owner, or an administrator, may grant.", "Leave out WITH GRANT OPTION.");
  cursor.expectEnd();
  if (names.length * grantees.size > maxPairs) throw cursor.refuse("A statement makes at most 1,000 grants.");

  cursor.index = start;
  const meant = privilegesMeant(cursor, words, everyTable ? "relation" : level, revokes);
  const actions = [...grantees].flatMap((grantee) =>
    meant.map((privilege): Action => {
      if (privilege === "usage") return { kind: "useSchema", grantee };
      if (revokes) return { kind: "revoke", privilege, grantee, everyTable };
      return {
        kind: "grant",
        privilege: privilege === "all" ? "write" : (privilege as Privilege),
        grantee,
        everyTable,
      };
    }),
  );
  return { kind: "command", tag: revokes ? "REVOKE" : "GRANT", level, names, actions };
}

function takePrivilege(cursor: Cursor): string {
  if (cursor.sees("grant option for")) throw cursor.refuse("Nobody has a grant option: only owners may grant.");
  if (cursor.accept("all privileges")) return "all";
  const word = Object.keys(onProject).find((phrase) => cursor.accept(phrase)) ?? cursor.identifier().toLowerCase();
  if (cursor.sees("("))
    throw cursor.refuse("A grant is on a whole table.", "Hide the other columns by ALTER COLUMN … SET MASK blank.");
  return word === "read" ? "select" : word;
}

export function parseSecurable(cursor: Cursor): Securable {
  const names = () => cursor.list(() => cursor.name());
  const isWord = !is(cursor.peek(1), ".");
  if (cursor.accept("all tables in schema")) return { level: "schema", names: names(), everyTable: true };
  if (isWord && cursor.accept("schema")) return { level: "schema", names: names(), everyTable: false };
  if (isWord && cursor.accept("project", "database")) {
    const name = cursor.done || cursor.sees("to", "from") ? { parts: [] } : cursor.name();
    return { level: "project", names: [name], everyTable: false };
  }
  if (isWord) cursor.accept("table", "view", "materialized view");
  return { level: "relation", names: names(), everyTable: false };
}

/** A group's is `group:NAME`. */
export function parseGrantee(cursor: Cursor): string {
  if (cursor.sees("public"))
    throw cursor.refuse("There is no PUBLIC.", "Grant to a group, or to each principal by name.");
  const isKind = cursor.peek(1)?.kind === "word" || cursor.peek(1)?.kind === "quoted";
  const isGroup = isKind && cursor.accept("group");
  if (isKind && !isGroup) cursor.accept("user");
  const name = cursor.identifier().toLowerCase();
  if (cursor.sees("@")) throw cursor.refuse("An email address needs double quotes.", 'Write "ana@example.com".');
  return isGroup ? `group:${name}` : name;
}

type Meant = Privilege | "all" | "changes" | "usage";

function privilegesMeant(cursor: Cursor, words: Set<string>, level: Level, revokes: boolean): Meant[] {
  const verb = revokes ? "REVOKE" : "GRANT";
  const inexact = (hint: string): Error =>
    cursor.refuse(`No privilege here is just ${[...words].join(", ").toUpperCase().slice(0, 100)}.`, hint);
  const isWithin = (...allowed: string[]): boolean => [...words].every((word) => allowed.includes(word));

  if (level === "project") {
    if (isWithin(...Object.keys(onProject))) return [...words].flatMap((word) => onProject[word] ?? []);
    throw inexact(`On the project, ${verb} CREATE SCHEMA, SHARE or READ REPORTS.`);
  }
  if (level === "schema") {
    // In Postgres, ALL on a schema reaches none of its tables.
    if (revokes && isWithin("all")) return ["all"];
    if (!isWithin("usage", "select", "write"))
      throw inexact(
        `${verb} SELECT ON SCHEMA is for all its tables, later ones too. ${verb} WRITE ON SCHEMA is also for changing, creating and dropping them.`,
      );
    if (words.has("write")) return [words.has("select") ? "all" : "write"];
    return [words.has("select") ? "read" : "usage"];
  }
  if (isWithin("select")) return ["read"];
  if (isWithin("all")) return ["all"];
  if (isWithin("select", "write")) return [words.has("select") ? "all" : "write"];
  // TRUNCATE and MERGE can do nothing that the other three can't.
  const namesChanges = changes.every((word) => words.has(word)) && isWithin("select", "truncate", "merge", ...changes);
  if (namesChanges && words.has("select")) return ["all"];
  if (namesChanges && revokes) return ["changes"];
  throw inexact(
    revokes
      ? "A writer may do all of INSERT, UPDATE and DELETE. Revoke the three together, or REVOKE ALL."
      : "A writer may also read, and change rows in every way. If that is meant, GRANT SELECT, INSERT, UPDATE, DELETE.",
  );
}
