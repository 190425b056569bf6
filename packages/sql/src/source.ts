/** One statement's text, checked against the limits and made ready to take apart. */
import { LakehouseError, type Position, type Reason } from "@lakehouse/runtime/errors";
import { endangeredSpace, is, nesting, type Token, tokenize } from "./tokens.ts";

export const maxStatementBytes = 4 * 2 ** 20;
export const maxNesting = 200;

export interface Source {
  /**
   * The text with comments and unusual spaces blanked, so that DuckDB can't read either differently.
   * Every token is where it was.
   */
  text: string;
  /** With no comment and no semicolon. Brackets are balanced. */
  tokens: Token[];
}

export function positionIn(text: string, offset: number): Position {
  const before = text.slice(0, offset);
  return { offset, line: before.split("\n").length, column: offset - before.lastIndexOf("\n") };
}

/** An error that points at `offset` of `text`. */
export function errorAt(text: string, offset: number, reason: Reason, message: string, hint?: string): LakehouseError {
  return new LakehouseError(reason, message, { hint, position: positionIn(text, offset) });
}

export function readSource(text: string, maxBytes = maxStatementBytes): Source {
  if (Buffer.byteLength(text) > maxBytes) {
    throw new LakehouseError("STATEMENT_TOO_LARGE", "The statement is longer than the limit of 4 MiB.", {
      hint: "Load large data from a file, or send it in several statements.",
    });
  }
  const unreadable = text.search(/\0|\p{Surrogate}/u);
  if (unreadable >= 0) throw errorAt(text, unreadable, "SYNTAX_ERROR", "The statement holds a NUL or broken Unicode.");

  const tokens = tokenize(text).filter((token) => token.kind !== "comment");
  while (is(tokens.at(-1), ";")) tokens.pop();
  if (tokens.length === 0) throw new LakehouseError("SYNTAX_ERROR", "The statement is empty.");
  checkTokens(text, tokens);

  let blanked = "";
  for (const { start, end } of tokens) {
    blanked += text.slice(blanked.length, start).replace(/[^\n]/g, " ") + text.slice(start, end);
  }
  const space = endangeredSpace(blanked);
  if (space >= 0) {
    const message = "DuckDB might change this unusual space, because of a \\' or a $ before it.";
    throw errorAt(text, space, "STATEMENT_NOT_ALLOWED", message, "Use plain '…' strings, or send it as a parameter.");
  }
  return { text: blanked, tokens };
}

function checkTokens(text: string, tokens: Token[]): void {
  const syntaxError = (token: Token, message: string): Error => errorAt(text, token.start, "SYNTAX_ERROR", message);
  const open: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.kind === "unclosed") throw syntaxError(token, "This quote or comment is never closed.");
    if (is(token, ";")) {
      const message = "A request holds one statement.";
      throw errorAt(text, token.start, "STATEMENT_NOT_ALLOWED", message, "Send each by itself.");
    }
    // DuckDB would read the second string by the first one's rules, and might end it elsewhere.
    if (token.kind === "string" && /^e/i.test(token.value) && tokens[index + 1]?.kind === "string") {
      throw syntaxError(token, "An E'…' string can't be continued by another. Join them with ||.");
    }
    if (nesting(token) > 0 && open.push(token) > maxNesting) {
      throw errorAt(text, token.start, "STATEMENT_TOO_LARGE", `Brackets nest deeper than the limit of ${maxNesting}.`);
    }
    if (nesting(token) < 0 && !["()", "[]", "{}"].includes(open.pop()?.value + token.value)) {
      throw syntaxError(token, `This "${token.value}" closes nothing.`);
    }
  }
  const unclosed = open.at(-1);
  if (unclosed) throw syntaxError(unclosed, `This "${unclosed.value}" is never closed.`);
}

/** The index of the token that starts at `offset`, or -1. */
export function tokenIndexAt({ tokens }: Source, offset: number): number {
  let low = 0;
  let high = tokens.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const start = tokens[middle]?.start ?? 0;
    if (start === offset) return middle;
    if (start < offset) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

/** For text that has been checked already, or that Lakehouse wrote. */
export function sourceOf(text: string): Source {
  return { text, tokens: tokenize(text).filter(({ kind }) => kind !== "comment") };
}
