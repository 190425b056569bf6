/** Cuts SQL into tokens where DuckDB's lexer does. Operators come out one character at a time. */
import { foldName } from "./quote.ts";

/** Part of a text, in UTF-16 code units, `end` excluded. */
export interface Range {
  start: number;
  end: number;
}

export type TokenKind = "word" | "quoted" | "string" | "number" | "parameter" | "symbol" | "comment" | "unclosed";

export interface Token extends Range {
  kind: TokenKind;
  /** A word in lower case, a quoted name without its quotes, and anything else as written. */
  value: string;
}

const wideSpaces = "\\u00a0\\u2000-\\u200f\\u202f\\u205f\\u2060\\u3000\\ufeff";
const letter = `(?:[A-Za-z_]|[^\\x00-\\x7f${wideSpaces}])`;
const digits = "\\d+(?:_\\d+)*";
const sticky = (pattern: string): RegExp => new RegExp(pattern, "y");

const space = sticky(`[ \\t\\n\\r\\f${wideSpaces}]*`);
const lineComment = /--[^\n\r]*/y;
const dollarQuote = sticky(`\\$(?:${letter}(?:${letter}|\\d)*)?\\$`);
const simpleTokens: [TokenKind, RegExp][] = [
  ["word", sticky(`${letter}(?:${letter}|[\\d$])*`)],
  ["number", sticky(`(?:${digits}(?:\\.(?:${digits})?)?|\\.${digits})(?:[eE][-+]?${digits})?`)],
  ["parameter", sticky(`[?$]\\d+|\\?|\\$(?![eE]')${letter}(?:${letter}|\\d)*`)],
];

/** Never fails: a string, name or comment that doesn't close is one last `unclosed` token. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let start = matchEnd(space, text, 0); start < text.length; ) {
    const [found, close] = scan(text, start);
    const [kind, end] = close < 0 ? (["unclosed", text.length] as const) : [found, close];
    tokens.push({ kind, start, end, value: tokenValue(kind, text.slice(start, end)) });
    start = matchEnd(space, text, end);
  }
  return tokens;
}

function tokenValue(kind: TokenKind, written: string): string {
  if (kind === "word") return foldName(written);
  return kind === "quoted" ? written.slice(1, -1).replaceAll('""', '"') : written;
}

/** The kind and the end of the token at `start`. The end is -1 if it never closes. */
function scan(text: string, start: number): [TokenKind, number] {
  const pair = text.slice(start, start + 2);
  if (pair === "--") return ["comment", matchEnd(lineComment, text, start)];
  if (pair === "/*") return ["comment", blockCommentEnd(text, start)];
  if (pair === "e'" || pair === "E'") return ["string", quoteEnd(text, start + 1, true)];
  if (pair[0] === "'") return ["string", quoteEnd(text, start, false)];
  if (pair[0] === '"') return ["quoted", quoteEnd(text, start, false)];
  const opened = pair[0] === "$" ? matchEnd(dollarQuote, text, start) : -1;
  if (opened > 0) {
    const closed = text.indexOf(text.slice(start, opened), opened);
    return ["string", closed < 0 ? -1 : closed + opened - start];
  }
  for (const [kind, pattern] of simpleTokens) {
    const end = matchEnd(pattern, text, start);
    if (end > 0) return [kind, end];
  }
  return ["symbol", start + 1];
}

function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

function quoteEnd(text: string, open: number, backslashEscapes: boolean): number {
  const quote = text[open];
  for (let at = open + 1; at < text.length; at++) {
    if (backslashEscapes && text[at] === "\\") at++;
    else if (text[at] === quote && text[++at] !== quote) return at;
  }
  return -1;
}

/** Comments nest. Gives -1 if it never closes. */
export function blockCommentEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text.startsWith("/*", at)) depth++;
    else if (text.startsWith("*/", at)) depth--;
    else continue;
    at++;
    if (depth === 0) return at + 1;
  }
  return -1;
}

/**
 * Before it parses, DuckDB turns unusual spaces outside quotes into plain ones, and some tokens make it lose track of
 * the quotes. Gives the offset of the first such space that it might then change inside a string or a name, or -1.
 */
export function endangeredSpace(text: string): number {
  const wideSpace = new RegExp(`[${wideSpaces}]`, "g");
  if (text.search(wideSpace) < 0) return -1;
  const misleading = tokenize(text).find(({ kind, value, end }) => {
    if (kind !== "string") return kind === "word" ? value.includes("$") : kind === "parameter" && text[end] === "$";
    if (!value.startsWith("$")) return /^e.*\\'/is.test(value);
    return /^\$([^$]*\$)\1/.test(value) || /[\w$\P{ASCII}]/u.test(text[end] ?? "");
  });
  wideSpace.lastIndex = misleading?.start ?? text.length;
  return wideSpace.exec(text)?.index ?? -1;
}

/** Whether the token is one of these keywords or symbols. A quoted name or a string never is. */
export function is(token: Token | undefined, ...values: string[]): boolean {
  return (token?.kind === "word" || token?.kind === "symbol") && values.includes(token.value);
}

/** 1 for an opening bracket, -1 for a closing one, and otherwise 0. */
export function nesting(token: Token | undefined): number {
  if (token?.kind !== "symbol") return 0;
  return "([{".includes(token.value) ? 1 : ")]}".includes(token.value) ? -1 : 0;
}
