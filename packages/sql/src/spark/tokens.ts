/** Cuts Spark's SQL into tokens. A string's value is its content, and operators come out one character at a time. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "../quote.ts";
import { errorAt, type Source } from "../source.ts";
import { blockCommentEnd, is, type Token, type TokenKind } from "../tokens.ts";

const maxBytes = 256 * 2 ** 10;

const patterns: [TokenKind, RegExp][] = [
  ["comment", /\s+|--[^\n\r]*/y],
  ["string", /r'[^']*'|r"[^"]*"|'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"/isy],
  ["quoted", /`(?:[^`]|``)*`/y],
  ["number", /(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?(?:bd|[lsyfd])?(?![\w.])/iy],
  ["word", /[\p{L}_][\p{L}\d_]*/uy],
  ["symbol", /[-+*/%=<>!&|^~.,:;?()[\]]/y],
];

/** With no comment, hint or final semicolon. */
export function readSparkSource(text: string): Source {
  if (Buffer.byteLength(text) > maxBytes)
    throw new LakehouseError("STATEMENT_TOO_LARGE", "The statement is longer than the limit for Spark of 256 KiB.");
  const unreadable = text.search(/\0|\p{Surrogate}/u);
  if (unreadable >= 0) throw errorAt(text, unreadable, "SYNTAX_ERROR", "The statement holds a NUL or broken Unicode.");
  const tokens: Token[] = [];
  for (let start = 0; start < text.length; ) {
    const [kind, end] = scan(text, start);
    if (kind !== "comment") tokens.push({ kind, start, end, value: tokenValue(kind, text.slice(start, end)) });
    if (tokens.at(-1)?.end === end && !tokens.at(-1)?.value.isWellFormed())
      throw errorAt(text, start, "SYNTAX_ERROR", "An escape in this string is no Unicode character.");
    start = end;
  }
  while (is(tokens.at(-1), ";")) tokens.pop();
  if (tokens.length === 0) throw new LakehouseError("SYNTAX_ERROR", "The statement is empty.");
  const semicolon = tokens.find((token) => is(token, ";"));
  if (semicolon) throw errorAt(text, semicolon.start, "STATEMENT_NOT_ALLOWED", "A request holds one statement.");
  return { text, tokens };
}

function scan(text: string, start: number): [TokenKind, number] {
  if (text.startsWith("/*", start)) return ["comment", commentEnd(text, start)];
  for (const [kind, pattern] of patterns) {
    pattern.lastIndex = start;
    if (pattern.test(text)) return [kind, pattern.lastIndex];
  }
  const unclosed = "'\"`".includes(text.charAt(start));
  throw errorAt(text, start, "SYNTAX_ERROR", unclosed ? "This quote is never closed." : "This is not Spark's SQL.");
}

function commentEnd(text: string, start: number): number {
  const end = blockCommentEnd(text, start);
  if (end >= 0) return end;
  throw errorAt(text, start, "SYNTAX_ERROR", "This comment is never closed.");
}

function tokenValue(kind: TokenKind, written: string): string {
  if (kind === "word") return foldName(written);
  if (kind === "quoted") return written.slice(1, -1).replaceAll("``", "`");
  if (kind !== "string") return written;
  if (/^r/i.test(written)) return written.slice(2, -1);
  const quote = written.charAt(0);
  const escapes = new RegExp(String.raw`${quote}${quote}|\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|[01][0-7]{2}|.)`, "gs");
  return written.slice(1, -1).replace(escapes, (_, escaped?: string) => (escaped ? unescaped(escaped) : quote));
}

/** LIKE's wildcards keep their backslash. */
const letters: Record<string, string | undefined> = {
  0: "\0",
  b: "\b",
  n: "\n",
  r: "\r",
  t: "\t",
  Z: "\x1a",
  "%": "\\%",
  _: "\\_",
};

function unescaped(escaped: string): string {
  if (escaped.length === 1) return letters[escaped] ?? escaped;
  const code = escaped.length === 3 ? Number.parseInt(escaped, 8) : Number.parseInt(escaped.slice(1), 16);
  // A code past Unicode becomes a lone surrogate, which the caller refuses.
  return code > 0x10ffff ? "\ud800" : String.fromCodePoint(code);
}
