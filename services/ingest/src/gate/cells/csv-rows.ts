/** Splits delimited text into rows. */
import type { ReadOptions } from "../options.ts";
import { refusal } from "../refusal.ts";
import { escapeMark, rowTooLong } from "./cell-file.ts";
import type { Row } from "./header.ts";
import { type TextWindow, take, takeLines } from "./window.ts";

export interface Dialect {
  /** Empty for a file of one column. */
  delimiter: string;
  quoting: NonNullable<ReadOptions["quoting"]>;
  /** Values are set off by spaces, which are not part of them. */
  spaced?: boolean;
}

const quotingHint = "Mend the quotes, or say how they are meant with --quoting backslash or --quoting none.";
const lineEnd = /\r*\n|\r|$/y;

function inPattern(text: string): string {
  return text.replace(/[^A-Za-z]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Gives a function that takes the row at the window's place. */
export function rowParser({ delimiter, quoting, spaced }: Dialect): (window: TextWindow) => Row {
  const spaces = delimiter === " " ? "" : " *";
  const bare = new RegExp(`[^${inPattern(delimiter)}\\r\\n]*`, "y");
  const opening = new RegExp(`${spaces}"`, "y");
  const closing = new RegExp(`"${spaces}(?=[${inPattern(delimiter)}\\r\\n]|$)`, "y");
  const [plain, escaped] = quoting === "backslash" ? [/[^"\\]*/y, /\\["\\]?/y] : [/[^"]*/y, /""/y];

  function takeQuoted(window: TextWindow): string {
    const { line } = window;
    let value = "";
    for (let mark: string | undefined = ""; mark !== undefined; mark = take(window, escaped)) {
      value += mark.slice(-1) + takeLines(window, plain);
    }
    if (take(window, closing)) return value;
    const reason = window.at < window.text.length ? "has text after its closing quote." : "has no closing quote.";
    throw refusal({ line, value, reason }, quotingHint);
  }

  return (window) => {
    const row: Row = { line: window.line, cells: [] };
    for (; ; window.at++) {
      if (quoting !== "none" && take(window, opening)) row.cells.push(takeQuoted(window));
      else row.cells.push(spaced ? (take(window, bare) ?? "").trim() : (take(window, bare) ?? ""));
      if (window.text[window.at] !== delimiter) break;
    }
    if (window.at === window.text.length && !window.final) throw rowTooLong(row.line);
    take(window, lineEnd);
    window.line++;
    return row;
  };
}

/**
 * Matches a row that needs no work, up to its line's end: it has the header's width, is neither blank nor the header
 * again, and has no padding, stray quote or line break. Most rows are, and copying them is what makes large files fast.
 */
export function plainRowPattern({ delimiter, quoting }: Dialect, header: string[]): RegExp {
  const separator = inPattern(delimiter || ",");
  const special = `"\\r\\n\\0${escapeMark}`;
  const space = "[ \\t\\u00a0]";
  const unpadded = (body: string): string => `(?!${space})${body}(?<!${space})`;
  const bare = `(?:${unpadded(`[^${separator}${special}]+`)})?`;
  const quoted = `"${unpadded(`[^${special}]*(?:""[^${special}]*){0,100}`)}"`;
  const cell = quoting === "doubled" ? `(?:${bare}|${quoted})` : bare;
  const first = inPattern(header[0]?.slice(0, 100) ?? "");
  const second = inPattern(header[1]?.slice(0, 100) ?? "");
  const unusual = `["${separator}]*[\\r\\n]|\\ufeff|"?${first}"?${separator}"?${second}`;
  return new RegExp(`(?!${unusual})(?:${cell}${separator}){${header.length - 1}}${cell}(?=[\\r\\n])`, "y");
}

export function takePlainRow(window: TextWindow, pattern: RegExp): string | undefined {
  const row = take(window, pattern);
  if (row === undefined) return undefined;
  if (window.text[window.at] === "\n") window.at++;
  else take(window, lineEnd);
  window.line++;
  return row;
}
