/** Which part of the editor's text a run means, which part an error does, and what to say of a result. Pure. */
import { is, type Range, type Token, tokenize, writeVerbs } from "@lakehouse/sql";

export interface Statement {
  sql: string;
  /** Where it starts in the editor. */
  start: number;
}

/** `end` is that of its last token, and `closed` that of its semicolon. */
type Part = Range & { closed?: number };

function partsOf(tokens: Token[]): Part[] {
  const parts: Part[] = [];
  for (const token of tokens) {
    const last = parts.at(-1);
    const open = last?.closed === undefined ? last : undefined;
    if (token.kind === "comment") continue;
    if (is(token, ";")) {
      if (open) open.closed = token.end;
    } else if (open) open.end = token.end;
    else parts.push({ start: token.start, end: token.end });
  }
  return parts;
}

/**
 * The selection or, without one, the statement at the cursor. A statement keeps the rest of its semicolon's line, and
 * the comments and spaces below that belong to the next. Undefined if that leaves no SQL.
 */
export function statementAt(text: string, selection: Range): Statement | undefined {
  const cut = ({ start, end }: Range) => ({ sql: text.slice(start, end), start });
  if (cut(selection).sql.trim()) return cut(selection);
  const tokens = tokenize(text);
  const parts = partsOf(tokens);
  const found = parts.find(({ closed }, at) => {
    if (closed === undefined) return true;
    const lineEnd = `${text}\n`.indexOf("\n", closed);
    const next = parts[at + 1];
    if (next) return selection.start <= (next.start < lineEnd ? closed : lineEnd);
    // A comment below the last statement may be one that was put out of use, so it must not run the one above.
    return selection.start <= lineEnd || !tokens.some(({ start }) => start > lineEnd);
  });
  return found && cut(found);
}

/** In the editor: the token at an offset into the statement, its last if that is past the end, or without one all of it. */
export function faultIn({ sql, start }: Statement, offset: number | undefined): Range {
  const tokens = offset === undefined ? [] : tokenize(sql);
  const found = tokens.findIndex(({ end }) => end > (offset ?? 0));
  const first = found < 0 ? tokens.length - 1 : found;
  // A qualified name is marked whole.
  let last = first;
  while (is(tokens[last + 1], ".") && tokens[last + 2]) last += 2;
  return { start: start + (tokens[first]?.start ?? 0), end: start + (tokens[last]?.end ?? sql.length) };
}

const codeOf = (sql: string): Token[] => tokenize(sql).filter(({ kind }) => kind !== "comment");

/** For a statement that gave no columns: whether its count of rows means something even when it is 0. */
export const countsRows = (sql: string): boolean => is(codeOf(sql)[0], "with", "truncate", ...writeVerbs);

/** Which version a read's rows are of. `snapshotId` is the lake's newest even when the read asks for the past. */
export function versionLabel(sql: string, snapshotId: number): string {
  const tokens = codeOf(sql);
  const asked = tokens.flatMap((token, at) => {
    const [open, unit, , , value, close] = tokens.slice(at + 1, at + 7);
    if (!is(token, "at") || !is(open, "(") || !is(unit, "version", "timestamp")) return [];
    return is(unit, "version") && value?.kind === "number" && is(close, ")") ? `version ${value.value}` : "the past";
  });
  return asked.length > 0 ? `reads ${[...new Set(asked)].join(" and ")}` : `version ${snapshotId}`;
}
