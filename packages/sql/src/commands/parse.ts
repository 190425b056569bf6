/** Tells a command from other statements, and takes it apart. */
import { Cursor } from "../cursor.ts";
import type { CommandStatement } from "./actions.ts";
import { parseGrant } from "./grants.ts";
import { parseAlterView, parseCreateView, parseDropView, parseRefreshView } from "./materialized-views.ts";
import { parseRule, parseTagPolicyChange } from "./rules.ts";

export function parseCommand({ source }: Cursor): CommandStatement | undefined {
  const cursor = new Cursor(source);
  if (cursor.sees("grant", "revoke")) return parseGrant(cursor);
  const command = parseOfMaterializedView(cursor) ?? parseAlter(cursor);
  if (command) cursor.expectEnd();
  return command;
}

const viewParsers = {
  "create or replace": (cursor: Cursor) => parseCreateView(cursor, true),
  create: (cursor: Cursor) => parseCreateView(cursor, false),
  alter: parseAlterView,
  drop: parseDropView,
  refresh: parseRefreshView,
};

function parseOfMaterializedView(cursor: Cursor): CommandStatement | undefined {
  const [verb, parse] = Object.entries(viewParsers).find(([each]) => cursor.accept(`${each} materialized view`)) ?? [];
  const tag = `${verb?.split(" ")[0]} materialized view`.toUpperCase();
  return parse && { kind: "command", tag, level: "relation", ...parse(cursor) };
}

function parseAlter(cursor: Cursor): CommandStatement | undefined {
  if (cursor.accept("alter tag"))
    return {
      kind: "command",
      tag: "ALTER TAG",
      level: "project",
      names: [{ parts: [] }],
      actions: [parseTagPolicyChange(cursor)],
    };
  const object = ["table", "view", "schema"].find((word) => cursor.accept(`alter ${word}`));
  if (!object) return undefined;
  const level = object === "schema" ? "schema" : "relation";
  const missingOk = level === "relation" && cursor.accept("if exists");
  if (!cursor.sees("only .")) cursor.accept("only");
  const name = cursor.name();
  const action = parseRule(cursor, level);
  const tag = `ALTER ${object.toUpperCase()}`;
  return action && { kind: "command", tag, level, names: [name], missingOk, actions: [action] };
}
