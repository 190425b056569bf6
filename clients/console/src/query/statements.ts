/** Which part of the editor's text a run means, and which part an error does. Pure. */
import { is, type Range, tokenize } from "@lakehouse/sql";

export interface Statement {
  sql: string;
  /** Where it starts in the editor. */
  start: number;
}

/** The selection or, without one, the last statement that begins by the cursor. Undefined if there is no SQL. */
export function statementAt(text: string, selection: Range): Statement | undefined {
  const cut = ({ start, end }: Range) => ({ sql: text.slice(start, end), start });
  if (cut(selection).sql.trim()) return cut(selection);
  const ranges: Range[] = [];
  let current: Range | undefined;
  for (const token of tokenize(text)) {
    if (is(token, ";")) current = undefined;
    else if (token.kind === "comment") continue;
    else if (current) current.end = token.end;
    else {
      current = { start: token.start, end: token.end };
      ranges.push(current);
    }
  }
  const range = ranges.findLast(({ start }) => start <= selection.start) ?? ranges[0];
  return range && cut(range);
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
