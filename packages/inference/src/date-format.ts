/** Date formats in the manner of `strptime`. */
import { anyCase } from "./reading.ts";

const fields: Record<string, string | undefined> = {
  Y: "\\d{4}",
  y: "\\d\\d",
  m: "(?:0?[1-9]|1[0-2])",
  d: "(?:0?[1-9]|[12]\\d|3[01])",
  b: `(?:${anyCase("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")})`,
  B: `(?:${anyCase("january|february|march|april|may|june|july|august|september|october|november|december")})`,
  a: "[A-Za-z]{3}",
  A: "[A-Za-z]{6,9}",
  H: "\\d\\d?",
  I: "\\d\\d?",
  M: "\\d\\d",
  S: "\\d\\d",
  f: "\\d{1,6}",
  p: "[AaPp][Mm]",
  z: "(?:Z|[-+]\\d\\d(?::?\\d\\d)?)",
};

export function isDateFormat(format: string): boolean {
  const isKnown = format.matchAll(/%(.?)/gs).every(([, letter = ""]) => fields[letter]);
  return format === "dmy" || format === "mdy" || (isKnown && /%[Yy]/.test(format) && /%[mbB]/.test(format));
}

/** A pattern for the texts that a format can describe. */
export function formatPattern(format: string): string {
  return format.replace(/%(.)|[\\^$.*+?()[\]{}|]/g, (sign, letter) => fields[letter] ?? `\\${sign}`);
}

export function dayOrder(format: string): "dmy" | "mdy" | undefined {
  if (format === "dmy" || /^%d.?%m/.test(format)) return "dmy";
  return format === "mdy" || /^%m.?%d/.test(format) ? "mdy" : undefined;
}
