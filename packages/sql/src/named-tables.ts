/**
 * Finds the names that stand where a statement names tables. It looks only at tokens, so it also works on text that
 * doesn't parse, and on other dialects. It is for the record of a refusal, and decides nothing.
 */
import { foldName } from "./quote.ts";
import { is, nesting, type Token, tokenize } from "./tokens.ts";

export interface NamedTable {
  /** In lower case. */
  parts: string[];
  /** It is the target of a write or a definition. */
  written: boolean;
}

const changeVerbs = [
  "insert",
  "update",
  "delete",
  "merge",
  "truncate",
  "create",
  "alter",
  "drop",
  "comment",
  "restore",
  "undrop",
  "refresh",
];
const firstWords = ["describe", "desc", "summarize", "show", "truncate", "copy"];
const leadWords = ["from", "join", "into", "table", "view"];
const fillers = ["if", "not", "exists", "only", "lateral", "history"];
const clauseWords = [
  "select",
  "with",
  "values",
  "where",
  "group",
  "having",
  "qualify",
  "window",
  "order",
  "limit",
  "set",
  "when",
  "sample",
];
/** Their arguments are parted by FROM. */
const keywordFunctions = ["extract", "substring", "trim", "overlay"];

const isName = (token: Token | undefined): boolean => token?.kind === "word" || token?.kind === "quoted";

/** One level of brackets. */
interface Level {
  inFromClause: boolean;
  inKeywordFunction: boolean;
}

export function namedTables(text: string): NamedTable[] {
  const tokens = tokenize(text).filter(({ kind }) => kind !== "comment");
  const isCte = (at: number): boolean =>
    is(tokens[at + 1], "as") &&
    is(tokens[at + 2], "(", "not", "materialized") &&
    is(tokens[at - 1], "with", "recursive", ",");
  const ctes = new Set(tokens.filter((_, at) => isCte(at)).map(({ value }) => foldName(value)));
  const found: NamedTable[] = [];
  const outer: Level[] = [];
  let level: Level = { inFromClause: false, inKeywordFunction: false };
  let expectsName = false;
  let changeAt: number | undefined;

  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const before = tokens[at - 1];
    if (
      changeAt === undefined &&
      is(token, ...changeVerbs) &&
      outer.length === 0 &&
      (startsStatement(tokens, at) || is(before, ")"))
    )
      changeAt = found.length;
    if (is(token, ";")) {
      level.inFromClause = false;
      expectsName = false;
      changeAt = undefined;
    } else if (nesting(token) > 0) {
      outer.push(level);
      level = { inFromClause: expectsName, inKeywordFunction: is(before, ...keywordFunctions) };
    } else if (nesting(token) < 0) {
      level = outer.pop() ?? level;
      expectsName = false;
    } else if (is(token, ...clauseWords)) {
      level.inFromClause = false;
      expectsName = false;
    } else if (leadsToName(tokens, at, level)) {
      level.inFromClause ||= is(token, "from", "using");
      expectsName = true;
    } else if (expectsName && !(is(token, ...fillers) && isName(tokens[at + 1]))) {
      expectsName = false;
      if (!isName(token)) continue;
      const parts = [foldName(token?.value ?? "")];
      for (; is(tokens[at + 1], ".") && isName(tokens[at + 2]); at += 2)
        parts.push(foldName(tokens[at + 2]?.value ?? ""));
      const written = changeAt === found.length;
      const isCall = !written && is(tokens[at + 1], "(");
      if (!isCall && !(parts.length === 1 && ctes.has(parts[0] as string))) found.push({ parts, written });
    }
  }
  return found;
}

function startsStatement(tokens: Token[], at: number): boolean {
  return at === 0 || is(tokens[at - 1], ";", "explain", "analyze", "analyse");
}

function leadsToName(tokens: Token[], at: number, level: Level): boolean {
  const [before, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (is(before, ".")) return false;
  if (is(token, ",")) return level.inFromClause;
  if (is(token, "from"))
    return !level.inKeywordFunction && !(is(before, "distinct") && is(tokens[at - 2], "is", "not"));
  if (is(token, "using")) return !is(next, "(") || is(tokens[at + 2], "select", "from", "with");
  if (is(token, "update")) return startsStatement(tokens, at) || is(before, ")");
  if (is(token, "pivot", "unpivot")) return !is(next, "(");
  return is(token, ...leadWords) || (startsStatement(tokens, at) && is(token, ...firstWords));
}
