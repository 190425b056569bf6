/** A workbook keeps dates, times and zero-led codes as numbers. Only a cell's format tells them apart. */
import type { Kind } from "@lakehouse/delimited";
import { child, elements } from "./xml.ts";

/** `{zeros}` pads a whole number to that many digits. */
export type NumberStyle = "number" | "date" | "time" | "duration" | { zeros: number };

const dayMs = 86_400_000;

/** The style that each value of a cell's `s` attribute stands for. */
export function readStyles(xml: string): NumberStyle[] {
  const [sheet] = elements(xml, "styleSheet");
  const formats = child(sheet, "numFmts")?.children ?? [];
  const custom = new Map(formats.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  return (child(sheet, "cellXfs")?.children ?? []).map(({ attributes: { numFmtId: id } }) => {
    const code = custom.get(id);
    return code === undefined ? builtInStyle(Number(id)) : customStyle(code);
  });
}

function builtInStyle(id: number): NumberStyle {
  const within = (low: number, high: number): boolean => id >= low && id <= high;
  if (id === 46) return "duration";
  if (within(18, 21) || within(32, 33) || within(45, 47)) return "time";
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? "date" : "number";
}

function customStyle(code: string): NumberStyle {
  if (/^00+$/.test(code)) return { zeros: code.length };
  if (/\[(h+|m+|s+)\]/i.test(code)) return "duration";
  const fields = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM\/PM/gi, "");
  if (/[dy]|mmm/i.test(fields)) return "date";
  return /[hs]/i.test(fields) ? "time" : /m/i.test(fields) ? "date" : "number";
}

/** Renders a numeric cell as text that type inference can parse. */
export function spellNumber(written: string, style: NumberStyle, from1904: boolean): [string, Kind] {
  const number = Number(written);
  // Excel writes 17 digits of a double, 0.1 as 0.10000000000000001. Long integers come from other writers, exactly.
  const digits = /^-?[1-9]\d*$/.test(written) || !Number.isFinite(number) ? written : String(number);
  if (typeof style === "object") return [/^\d+$/.test(digits) ? digits.padStart(style.zeros, "0") : digits, "number"];
  if (style === "number" || !(Math.abs(number) < 2_957_000)) return [digits, "number"];
  const ms = Math.round(number * dayMs);
  if (style === "duration" || (style === "time" && ms < dayMs)) return [spellDuration(ms), "string"];
  // Excel's 1900 date system includes 29 February 1900, a day that didn't exist.
  if (!from1904 && Math.floor(number) === 60) return ["1900-02-29", "string"];
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, number > 0 && number < 60 ? 31 : 30);
  const stamp = new Date(epoch + ms).toISOString();
  return [stamp.replace(/(T00:00:00)?(\.000)?Z$/, "").replace("T", " "), "string"];
}

function spellDuration(ms: number): string {
  const hours = String(Math.floor(Math.abs(ms) / 3_600_000)).padStart(2, "0");
  return `${ms < 0 ? "-" : ""}${hours}${new Date(Math.abs(ms)).toISOString().slice(13, 23).replace(".000", "")}`;
}
