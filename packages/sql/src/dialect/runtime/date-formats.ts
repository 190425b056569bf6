/** `to_char`, `to_date` and `to_timestamp`, for dates, times and intervals. */
import { failure } from "./failure.ts";
import { fromParts } from "./intervals.ts";
import { daysIn, monthNames, offsetText, padded, readMoment } from "./times.ts";

const dayNames = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const romans = "I II III IV V VI VII VIII IX X XI XII".split(" ");
const numbered =
  "HH24 HH12 HH MI SSSSS SSSS SS MS US FF1 FF2 FF3 FF4 FF5 FF6 Y,YYY YYYY YYY YY Y IYYY IYY IY IDDD ID IW I MM DDD DD D WW W CC J Q".split(
    " ",
  );
const worded = "A.M. P.M. AM PM A.D. B.C. AD BC MONTH MON DAY DY RM".split(" ");
const keywords = [
  ...[...numbered, ...worded].flatMap((word) => [word, word.toLowerCase()]),
  ..."Month Mon Day Dy TZH TZM TZ tz OF".split(" "),
].sort((a, b) => b.length - a.length);
const element = new RegExp(
  `(FM|fm|TM|tm)?(${keywords.join("|").replaceAll(".", "\\.")})(TH|th)?|FX|fx|FM|fm|"((?:[^"\\\\]|\\\\.)*)"?|\\\\(")`,
  "gs",
);

interface Fields extends Record<"year" | "month" | "day" | "hour" | "minute" | "second" | "micros", number> {
  /** Since 1970. An interval has none. */
  days?: number;
}

function fieldsOf(micros: bigint): Fields {
  const ofDay = ((micros % 86_400_000_000n) + 86_400_000_000n) % 86_400_000_000n;
  const days = Number((micros - ofDay) / 86_400_000_000n);
  const date = new Date(days * 864e5);
  if (!(date.getUTCFullYear() >= 1)) throw failure("to_char takes a date from the year 1 to 275,000.");
  return {
    ...clockOf(ofDay),
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    days,
  };
}

function clockOf(micros: bigint) {
  const [hour, minute, second] = [
    micros / 3_600_000_000n,
    (micros / 60_000_000n) % 60n,
    (micros / 1_000_000n) % 60n,
  ].map(Number) as [number, number, number];
  return { hour, minute, second, micros: Number(micros % 1_000_000n) };
}

const newYear = (year: number): number => new Date(0).setUTCFullYear(year, 0, 1) / 864e5;

/** Each number with the digits that it is padded to. */
function numbersOf({ year, month, day, hour, minute, second, micros, days }: Fields): Record<string, [number, number]> {
  const lastDigits = (prefix: string, of: number) =>
    [4, 3, 2, 1].map((digits) => [`${prefix}YYY`.slice(0, digits), [digits === 4 ? of : of % 10 ** digits, digits]]);
  const seconds: [number, number] = [hour * 3600 + minute * 60 + second, 0];
  const clock = {
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((digits) => [`FF${digits}`, [Math.trunc(micros / 10 ** (6 - digits)), -digits]]),
    ),
    ...Object.fromEntries(lastDigits("Y", year)),
    HH24: [hour, 2],
    HH12: [hour % 12 || 12, 2],
    HH: [hour % 12 || 12, 2],
    MI: [minute, 2],
    SS: [second, 2],
    SSSS: seconds,
    SSSSS: seconds,
    MS: [Math.trunc(micros / 1000), -3],
    US: [micros, -6],
    MM: [month, 2],
    DD: [day, 2],
  };
  if (days === undefined) return clock;
  const weekday = (((days + 3) % 7) + 7) % 7;
  const isoYear = new Date((days - weekday + 3) * 864e5).getUTCFullYear();
  const isoWeek = Math.floor((days - weekday + 3 - newYear(isoYear)) / 7) + 1;
  const ofYear = days - newYear(year) + 1;
  return {
    ...clock,
    ...Object.fromEntries(lastDigits("I", isoYear)),
    DDD: [ofYear, 3],
    IDDD: [(isoWeek - 1) * 7 + weekday + 1, 3],
    D: [((weekday + 1) % 7) + 1, 1],
    ID: [weekday + 1, 1],
    W: [Math.ceil(day / 7), 1],
    WW: [Math.ceil(ofYear / 7), 2],
    IW: [isoWeek, 2],
    CC: [Math.ceil(year / 100), 2],
    J: [days + 2_440_588, 0],
    Q: [Math.ceil(month / 3), 1],
  };
}

function wordFor(
  name: string,
  { year, month, hour, days }: Fields,
  offset: number,
  zone: string,
): [string, number] | undefined {
  if (/^[AP]\.?M/.test(name)) return [`${hour % 24 < 12 ? "A" : "P"}${name.slice(1)}`, 0];
  if (days === undefined) return undefined;
  const [monthName = "", dayName = ""] = [monthNames[month - 1], dayNames[(((days + 4) % 7) + 7) % 7]];
  const words: Record<string, [string, number]> = {
    MONTH: [monthName, 9],
    MON: [monthName.slice(0, 3), 0],
    DAY: [dayName, 9],
    DY: [dayName.slice(0, 3), 0],
    RM: [romans[month - 1] ?? "", 4],
    AD: ["AD", 0],
    BC: ["AD", 0],
    "A.D.": ["A.D.", 0],
    "B.C.": ["A.D.", 0],
    "Y,YYY": [`${Math.trunc(year / 1000)},${padded(year % 1000, 3)}`, 0],
    TZH: [offsetText(offset).slice(0, 3), 0],
    TZM: [offsetText(offset, false).slice(4, 6), 0],
    OF: [offsetText(offset).slice(0, 6), 0],
    ...(/^(UTC)?$/.test(zone) && { TZ: [zone, 0] }),
  };
  return words[name];
}

function written(template: string, fields: Fields, offset = 0, zone = ""): string | null {
  const numbers = numbersOf(fields);
  const text = template.replace(element, (_, prefix = "", keyword = "", suffix = "", quoted = "", quote = "") => {
    if (!keyword) return quoted.replace(/\\(.)/gs, "$1") + quote;
    const name = keyword.toUpperCase();
    const [number, digits = 0] = numbers[name] ?? [];
    if (number !== undefined) {
      const ordinal =
        (number % 100 < 11 || number % 100 > 13 ? ["th", "st", "nd", "rd"][number % 10] : undefined) ?? "th";
      return (
        padded(number, digits < 0 ? -digits : /fm/i.test(prefix) ? 0 : digits) +
        (suffix === "TH" ? ordinal.toUpperCase() : suffix && ordinal)
      );
    }
    const [word, width = 0] = wordFor(name, fields, offset, zone) ?? [];
    if (word === undefined || (suffix && name === "Y,YYY"))
      throw failure(`to_char can't give ${keyword} for this value.`);
    const cased = keyword === name ? word.toUpperCase() : keyword === keyword.toLowerCase() ? word.toLowerCase() : word;
    return /fm/i.test(prefix) || (prefix && name !== "RM") ? cased : cased.padEnd(width);
  });
  return template ? text : null;
}

/** `micros` are since 1970, on the local clock. */
export function formatMoment(micros: string, template: string, offset: string, zone: string): string | null {
  return written(template, fieldsOf(BigInt(micros)), Number(offset), zone);
}

export function formatInterval(parts: string, template: string): string | null {
  const { months, days, micros } = fromParts(parts);
  if (months < 0 || days < 0 || micros < 0) throw failure("to_char takes no negative interval.");
  return written(template, { ...clockOf(micros), year: Math.trunc(months / 12), month: months % 12, day: days });
}

const widths: Record<string, number> = {
  YYYY: 4,
  YY: 2,
  MM: 2,
  DD: 2,
  DDD: 3,
  HH24: 2,
  HH12: 2,
  HH: 2,
  MI: 2,
  SS: 2,
  MS: 3,
  US: 6,
};

/** Gives a timestamp for the engine. It takes less than Postgres does: the text must have each separator, and no more. */
export function readFormatted(text: string, template: string): string {
  const mismatch = (): Error => failure(`"${text.slice(0, 200)}" doesn't fit the format "${template.slice(0, 200)}".`);
  const parts = template.split(new RegExp(element.source, "s"));
  const found = new Map<string, string>();
  let rest = text.trim();
  const take = (pattern: string): string => {
    const [taken] = new RegExp(`^(?:${pattern})`, "i").exec(rest) ?? [];
    if (taken === undefined) throw mismatch();
    rest = rest.slice(taken.length);
    return taken;
  };
  for (let at = 0; at < parts.length; at += 6) {
    const [between = "", , keyword = "", suffix, quoted = "", , following] = parts.slice(at, at + 7);
    for (const character of between + quoted)
      if (rest) take(/[^\p{L}\d]/u.test(character) ? "[^a-z\\d]" : character.replace(/\W/gu, "."));
    const name = keyword.toUpperCase();
    if (!name || !rest) continue;
    const names = {
      MONTH: monthNames,
      MON: monthNames.map((each) => each.slice(0, 3)),
      DAY: dayNames,
      DY: dayNames.map((each) => each.slice(0, 3)),
      AM: ["am", "pm"],
      PM: ["am", "pm"],
    }[name];
    const isTight = following === "" && Object.hasOwn(widths, parts[at + 8]?.toUpperCase() ?? "");
    const key = { MON: "MM", MONTH: "MM", PM: "AM", HH12: "HH", YY: "YYYY" }[name] ?? name;
    if ((!names && !widths[name]) || found.has(key) || suffix)
      throw failure(`A format that is read can't have ${keyword}${suffix ?? ""} here.`);
    const value = take(
      names ? names.join("|") : `\\d{${isTight ? widths[name] : 1},${widths[name]}}${isTight ? "" : "(?!\\d)"}`,
    );
    const index = String((names?.findIndex((each) => each.toLowerCase() === value.toLowerCase()) ?? 0) + 1);
    found.set(
      key,
      names
        ? index
        : name === "YY"
          ? String(Number(value) + (Number(value) < 70 ? 2000 : 1900))
          : /^[MU]S$/.test(name)
            ? value.padEnd(6, "0")
            : value,
    );
  }
  const number = (name: string, otherwise = 0): number => Number(found.get(name) ?? otherwise);
  const isHalf = found.has("HH") || found.has("AM");
  const hour = number("HH", number("HH24"));
  if (
    rest ||
    !found.has("YYYY") ||
    (isHalf && (hour < 1 || hour > 12)) ||
    hour > 23 ||
    (found.has("DDD") && (found.has("MM") || found.has("DD")))
  )
    throw mismatch();
  let [month, day] = [number("MM", 1), number("DDD", number("DD", 1))];
  for (; found.has("DDD") && month < 12 && day > daysIn(number("YYYY"), month); month++)
    day -= daysIn(number("YYYY"), month);
  const clock = `${isHalf ? (hour % 12) + (number("AM") === 2 ? 12 : 0) : hour}:${padded(number("MI"))}:${padded(number("SS"))}.${padded(number("MS") + number("US"), 6)}`;
  return readMoment(`${padded(number("YYYY"), 4)}-${month}-${day} ${clock}`, "timestamp");
}
