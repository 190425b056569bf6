/**
 * Splits delimited text into rows, one at a time, so that an import can copy the plain rows between them unsplit.
 * With uDSV, Papa Parse or csv-parse splitting every row, importing an ordinary file takes 2.7 to 3.9 times the CPU.
 */

import { refusal } from "./refusal.ts";
import type { Row } from "./row.ts";
import { rowTooLong, type TextWindow, take, takeLines } from "./window.ts";

export interface Dialect {
  /** Empty for a file of one column. */
  delimiter: string;
  quoting: "doubled" | "backslash" | "none";
  /** Values are set off by spaces, which are not part of them. */
  spaced?: boolean;
}

const quotingHint = "Mend the quotes, or give the option quoting as backslash or none.";
export const lineEnd = /\r*\n|\r|$/y;

export function inPattern(text: string): string {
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
