import { type Dialect, inPattern, lineEnd, type TextWindow, take } from "@lakehouse/delimited";
import { escapeMark } from "./cell-file.ts";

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
