/** Reads dates and times in ISO 8601's order, or with the month in words or first, and spells them for the engine. */
import { failure, invalid } from "./failure.ts";
import { trimmed } from "./numbers.ts";

export const monthNames = "January February March April May June July August September October November December".split(
  " ",
);
export const padded = (number: number | bigint, length = 2): string => String(number).padStart(length, "0");

const dates = [
  /^(?<year>\d{4,7})([-/])(?<month>\d\d?)\2(?<day>\d\d?)(?!\d)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/,
  /^(?<month>\d\d?)([-/])(?<day>\d\d?)\2(?<year>\d{4})(?!\d)/,
  /^(?<month>[a-z]{3,9}) +(?<day>\d\d?),? +(?<year>\d{4})(?!\d)/i,
  /^(?<day>\d\d?)[- ](?<month>[a-z]{3,9})[- ](?<year>\d{4})(?!\d)/i,
];
const clock =
  /^(?:(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)? *(?<half>[ap]m)?)? *(?<zone>z|utc|gmt|[-+]\d\d?(?::\d\d(?::\d\d)?|\d\d)?)? *(?<era>bc|ad)?$/i;
const hint = "Write it as in ISO 8601, such as 2024-02-29 13:30:00+01:00.";

export function daysIn(year: number, month: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
}

/** For what `readMoment` gives. */
export const hasZone = (text: string): boolean => /:.*[-+][\d:]+$/.test(text);

export function readMoment(given: string, type: "date" | "time" | "timestamp" | "timestamptz"): string {
  const text = trimmed(given);
  if (type !== "time" && /^-?infinity$/i.test(text)) return text.toLowerCase();
  if (type !== "time" && /^epoch$/i.test(text)) return readMoment("1970-01-01 00:00Z", type);
  const date = dates.map((pattern) => pattern.exec(text)).find(Boolean);
  const time = clock.exec(text.slice(date?.[0].length).replace(date ? /^(t| +)/i : /^/, ""))?.groups;
  if (!time || (type === "time" ? !time.hour : !date)) throw invalid(type, given, hint);
  const outOfRange = failure(`date/time field value out of range: "${text}"`);
  const [hour = 0, minute = 0, second = 0] = [time.hour, time.minute, time.second].map((part) => Number(part ?? 0));
  const micros = roundHalfEven(Number(time.fraction ?? 0) * 1e6);
  const isLate = hour > 24 || (hour === 24 && minute + second + micros > 0) || (time.half && hour > 12);
  if (isLate || minute > 59 || second > 59 || micros === 1e6) throw outOfRange;
  const hours = time.half ? (hour % 12) + (/p/i.test(time.half) ? 12 : 0) : hour;
  const ofDay = `${padded(hours)}:${padded(minute)}:${padded(second)}${micros ? `.${padded(micros, 6)}` : ""}`;
  if (type === "time") return ofDay;

  const { year = "", month: named = "", day = "" } = date?.groups ?? {};
  const month =
    Number(named) ||
    monthNames.findIndex((name) =>
      [name, name.slice(0, 3)].some((each) => each.toLowerCase() === named.toLowerCase()),
    ) + 1;
  const isBc = /bc/i.test(time.era ?? "");
  if (Number(year) === 0 || Number(day) < 1 || Number(day) > daysIn(isBc ? 1 - Number(year) : Number(year), month))
    throw outOfRange;
  if (Number(year) > (isBc ? 4713 : 5_874_897)) throw outOfRange;
  const calendar = `${year}-${padded(month)}-${padded(Number(day))}${isBc ? " (BC)" : ""}`;
  if (type === "date") return calendar;
  const [, sign = "+", zoneHours = "0", zoneMinutes = "00", zoneSeconds = ""] =
    /^([-+])(\d\d?):?(\d\d)?(:\d\d)?$/.exec(time.zone ?? "") ?? [];
  if (Number(zoneHours) > 15 || Number(zoneMinutes) > 59 || /^[-+]\d{3}$/.test(time.zone ?? "")) throw outOfRange;
  return `${calendar} ${ofDay}${type === "timestamptz" && time.zone ? `${sign}${padded(Number(zoneHours))}:${zoneMinutes}${zoneSeconds}` : ""}`;
}

export function roundHalfEven(number: number): number {
  const rounded = Math.round(number);
  return Math.abs(number % 1) === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** Such as `+05:30`, and with `isShort` `+01`. */
export function offsetText(seconds: number, isShort = true): string {
  const parts = [Math.abs(seconds) / 3600, (Math.abs(seconds) / 60) % 60, Math.abs(seconds) % 60].map(Math.trunc);
  const length = parts[2] ? 3 : parts[1] || !isShort ? 2 : 1;
  return (
    (seconds < 0 ? "-" : "+") +
    parts
      .slice(0, length)
      .map((part) => padded(part))
      .join(":")
  );
}

/** `local` is a timestamp as the engine spells it. */
export function zonedText(local: string, offset: string): string {
  return local.replace(" (BC)", "") + offsetText(Number(offset)) + (local.includes("(BC)") ? " BC" : "");
}
