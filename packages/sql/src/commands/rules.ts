/** The forms of ALTER that set a policy, a tag, a release, a clustering or a retention. */
import type { Cursor } from "../cursor.ts";
import { is, tokenize } from "../tokens.ts";
import { type Action, type Level, type PolicyChange, textOf } from "./actions.ts";

/** Takes what follows the object's name. Gives undefined, and takes nothing, if that is another change. */
export function parseRule(cursor: Cursor, level: Level): Action | undefined {
  const start = cursor.index;
  const action = level === "schema" ? (parseTag(cursor, "") ?? parseRetention(cursor)) : parseRelationRule(cursor);
  if (!action) cursor.index = start;
  return action;
}

function parseRelationRule(cursor: Cursor): Action | undefined {
  if (cursor.accept("alter column", "alter")) {
    const column = cursor.identifier();
    return parseMask(cursor, column) ?? parseTag(cursor, column) ?? parseRelease(cursor, column);
  }
  if (cursor.accept("cluster by none", "drop clustering key")) return { kind: "cluster", columns: [] };
  if (cursor.accept("cluster by")) return { kind: "cluster", columns: cursor.columnNames() };
  return parsePolicyChange(cursor) ?? parseTag(cursor, "") ?? parseRelease(cursor, "") ?? parseRetention(cursor);
}

/** From after ALTER TAG. */
export function parseTagPolicyChange(cursor: Cursor): Action {
  const tag = cursor.identifier().toLowerCase();
  const change = parsePolicyChange(cursor) ?? parseMask(cursor, "");
  if (!change) throw cursor.unexpected("a change of its ROW FILTER, its MASK or an EXEMPT GROUP");
  return { kind: "alterTag", tag, change };
}

function parsePolicyChange(cursor: Cursor): PolicyChange | undefined {
  if (cursor.accept("set row filter")) return { kind: "setFilter", sql: bracketedExpression(cursor) };
  if (cursor.sees("add row filter")) throw cursor.refuse("A policy has one row filter.", "Write SET ROW FILTER.");
  if (cursor.accept("drop row filter")) return { kind: "dropFilter", missingOk: cursor.accept("if exists") };
  if (cursor.accept("drop own policy")) return { kind: "dropPolicy", missingOk: cursor.accept("if exists") };
  const exempt = cursor.sees("add");
  if (!cursor.accept("add exempt group", "drop exempt group")) return undefined;
  return { kind: "setExemption", group: cursor.identifier().toLowerCase(), exempt };
}

function bracketedExpression(cursor: Cursor): string {
  return cursor.bracketed(() => textOf(cursor, cursor.fragment("an expression")));
}

function parseMask(cursor: Cursor, column: string): PolicyChange | undefined {
  if (cursor.accept("drop mask")) return { kind: "dropMask", column, missingOk: cursor.accept("if exists") };
  if (!cursor.accept("set mask")) return undefined;
  if (cursor.sees("(")) return { kind: "setMask", column, mask: "expression", sql: bracketedExpression(cursor) };
  const mask = (["blank", "digest"] as const).find((word) => cursor.accept(word));
  if (!mask) throw cursor.unexpected("BLANK, DIGEST or an expression in brackets");
  return { kind: "setMask", column, mask };
}

function parseTag(cursor: Cursor, column: string): Action | undefined {
  if (cursor.accept("set tag")) return { kind: "setTag", column, tag: cursor.identifier() };
  // Without a tag's name after it, `DROP tag` drops a column.
  const next = cursor.peek(2);
  const dropsColumn = !column && (!next || is(next, ".", "cascade", "restrict"));
  if (dropsColumn || !cursor.accept("drop tag")) return undefined;
  const missingOk = cursor.accept("if exists");
  return { kind: "dropTag", column, tag: cursor.identifier(), missingOk };
}

function parseRelease(cursor: Cursor, column: string): Action | undefined {
  const kind = (["release", "unrelease"] as const).find((word) => cursor.accept(word));
  return kind && { kind, column, source: cursor.accept("from") ? cursor.name().parts.join(".") : "" };
}

function parseRetention(cursor: Cursor): Action | undefined {
  if (cursor.accept("reset retention")) return { kind: "setRetention" };
  if (!cursor.accept("set retention")) return undefined;
  const days = cursor.peek()?.value ?? "";
  if (cursor.peek()?.kind !== "number" || !/^\d{1,9}$/.test(days)) throw cursor.unexpected("a whole number of days");
  cursor.index++;
  cursor.expect("days", "day");
  return { kind: "setRetention", days: Number(days) };
}

/** Cuts a text off where a filter's or a mask's expression begins. It goes by tokens, so the text need not parse. */
export function withoutPolicyText(text: string): string {
  if (!/\balter\b/i.test(text) || !/\b(filter|mask)\b/i.test(text)) return text;
  const tokens = tokenize(text).filter(({ kind }) => kind !== "comment");
  const opening = tokens.find((token, at) => {
    if (is(token, "filter")) return is(tokens[at - 1], "row", "set") && !is(tokens[at - 2], "drop");
    const isPlain = is(tokens[at + 1], "blank", "digest") && (!tokens[at + 2] || is(tokens[at + 2], ";"));
    return is(token, "mask") && (is(tokens[at - 1], "set") || is(tokens[at + 1], "(")) && !isPlain;
  });
  return opening ? `${text.slice(0, opening.end)} (…)` : text;
}
