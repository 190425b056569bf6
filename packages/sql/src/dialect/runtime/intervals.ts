/** Intervals, which keep their months, days and microseconds apart. */
import { failure, invalid } from "./failure.ts";
import { trimmed } from "./numbers.ts";
import { daysIn, padded, roundHalfEven } from "./times.ts";

export interface Interval {
  months: number;
  days: number;
  micros: bigint;
}

const dayMicros = 86_400_000_000n;

export function fromParts(parts: string): Interval {
  const [months = "0", days = "0", micros = "0"] = parts.split(" ");
  return { months: Number(months), days: Number(days), micros: BigInt(micros) };
}

export function toParts(interval: Interval): string {
  const { months, days, micros } = inRange(interval);
  return `${months} ${days} ${micros}`;
}

function inRange(interval: Interval): Interval {
  const { months, days, micros } = interval;
  if ((months | 0) === months && (days | 0) === days && BigInt.asIntN(64, micros) === micros) return interval;
  throw failure("interval out of range");
}

const units: [names: RegExp, part: keyof Interval, size: number][] = [
  [/^(us|usecs?|useconds?|microseconds?)$/, "micros", 1],
  [/^(ms|msecs?|mseconds?|milliseconds?)$/, "micros", 1e3],
  [/^(s|secs?|seconds?)$/, "micros", 1e6],
  [/^(m|mins?|minutes?)$/, "micros", 6e7],
  [/^(h|hrs?|hours?)$/, "micros", 36e8],
  [/^(d|days?)$/, "days", 1],
  [/^(w|weeks?)$/, "days", 7],
  [/^(mons?|months?)$/, "months", 1],
  [/^(y|yrs?|years?)$/, "months", 12],
  [/^(decs?|decades?)$/, "months", 120],
  [/^(c|cent|century|centuries)$/, "months", 1200],
  [/^(mils?|millennium|millennia)$/, "months", 12_000],
];

export function readInterval(given: string): Interval {
  const text = wordsFor(trimmed(given).toLowerCase()).replace(/^@ */, "");
  const body = text.replace(/ +ago$/, "");
  const interval: Interval = { months: 0, days: 0, micros: 0n };
  const seen = new Set<unknown>();
  const field =
    / *(?:([-+]?)(\d+):(\d\d?)(?::(\d\d?(?:\.\d+)?))?|([-+]?)(\d+)-(\d+)|([-+]?(?:\d+\.?\d*|\.\d+)) *([a-z]*))(?= |$|(?<=[a-z])\d)/y;
  do {
    const [found, sign, hours, minutes = "0", seconds = "0", yearSign, years, months = "0", number = "", word] =
      field.exec(body) ?? [];
    const rest = body.slice(field.lastIndex);
    const bare = /^ +[-+]?\d+:/.test(rest) ? "d" : rest ? "" : "s";
    const amounts = hours
      ? [
          [sign + hours, "h"],
          [sign + minutes, "m"],
          [sign + seconds, "s"],
        ]
      : years
        ? [
            [yearSign + years, "y"],
            [yearSign + months, "mon"],
          ]
        : [[number, word || bare]];
    if (!found || Number(minutes) > 59 || Number(seconds) >= 61 || Number(months) > 11)
      throw invalid("interval", given);
    const hasFraction = hours || (/^s/.test(word ?? "") && number.includes("."));
    for (const [amount = "", name = ""] of [
      ...amounts,
      ...(hasFraction
        ? [
            ["0", "ms"],
            ["0", "us"],
          ]
        : []),
    ]) {
      const unit = units.find(([names]) => names.test(name));
      if (!unit || seen.has(unit)) throw invalid("interval", given);
      seen.add(unit);
      add(interval, amount, unit[1], unit[2]);
    }
  } while (field.lastIndex < body.length);
  return inRange(
    body === text ? interval : { months: -interval.months, days: -interval.days, micros: -interval.micros },
  );
}

/** ISO 8601's `P1Y2DT3H` in words. */
function wordsFor(text: string): string {
  const [, date, time = ""] = /^p((?:-?[\d.]+[ymwd])*)(?:t((?:-?[\d.]+[hms])+))?$/.exec(text) ?? [];
  return date === undefined ? text : `${date.replace("m", "mon")}${time}`.replace(/([a-z])(?=[-\d.])/g, "$1 ");
}

/** A fraction of a year is rounded to months. One of a month or a day passes down, at 30 days and 24 hours. */
function add(interval: Interval, amount: string, part: keyof Interval, size: number): void {
  const [whole = "", digits = ""] = amount.replace(/^[-+]/, "").split(".");
  const sign = amount.startsWith("-") ? -1 : 1;
  const fraction = sign * Number(`0.${digits}`);
  if (part === "micros")
    interval.micros += BigInt(sign * size) * BigInt(whole) + BigInt(roundHalfEven(fraction * size));
  else interval[part] += sign * size * Number(whole);
  if (part === "months" && size > 1) interval.months += roundHalfEven(fraction * size);
  else if (part !== "micros") {
    const days = fraction * (part === "months" ? 30 : size);
    interval.days += Math.trunc(days);
    interval.micros += BigInt(roundHalfEven((days % 1) * 864e8));
  }
}

export function intervalText({ months, days, micros }: Interval): string {
  const parts: string[] = [];
  let followsNegative = false;
  for (const [count, unit] of [
    [Math.trunc(months / 12), "year"],
    [months % 12, "mon"],
    [days, "day"],
  ] as const) {
    if (count === 0) continue;
    parts.push(`${followsNegative && count > 0 ? "+" : ""}${count} ${unit}${count === 1 ? "" : "s"}`);
    followsNegative = count < 0;
  }
  if (micros === 0n && parts.length > 0) return parts.join(" ");
  const size = micros < 0 ? -micros : micros;
  const fraction = `.${padded(size % 1_000_000n, 6)}`.replace(/\.?0*$/, "");
  const clock = [size / 3_600_000_000n, (size / 60_000_000n) % 60n, (size / 1_000_000n) % 60n]
    .map((part) => padded(part))
    .join(":");
  return [...parts, `${micros < 0 ? "-" : followsNegative ? "+" : ""}${clock}${fraction}`].join(" ");
}

/** What is left of the months passes to the days, and of the days to the time. */
export function scaled({ months, days, micros }: Interval, factor: number, divides: boolean): Interval {
  if (divides && factor === 0) throw failure("division by zero");
  const by = (number: number): number => (divides ? number / factor : number * factor);
  const tidy = (number: number): number => roundHalfEven(number * 1e6) / 1e6;
  const monthDays = tidy((by(months) % 1) * 30);
  const seconds = tidy(((by(days) % 1) + (monthDays % 1)) * 86_400);
  const wholeDays = Math.trunc(seconds / 86_400);
  const time = roundHalfEven(by(Number(micros)) + (seconds - wholeDays * 86_400) * 1e6);
  if (!Number.isFinite(time)) throw failure("interval out of range");
  return {
    months: Math.trunc(by(months)),
    days: Math.trunc(by(days)) + wholeDays + Math.trunc(monthDays),
    micros: BigInt(time),
  };
}

export function justified({ months, days, micros }: Interval, what: "hours" | "days" | "interval"): Interval {
  if (what === "days") {
    const total = months * 30 + days;
    return { months: Math.trunc(total / 30), days: total % 30, micros };
  }
  const total = BigInt(days + (what === "interval" ? months * 30 : 0)) * dayMicros + micros;
  const inDays = { months, days: Number(total / dayMicros), micros: total % dayMicros };
  return what === "hours" ? inDays : justified({ ...inDays, months: 0 }, "days");
}

/** Each is a timestamp as the engine spells it. Field by field, borrowing days from the earlier one's month. */
export function age(later: string, earlier: string): Interval {
  const [a, b] = [later, earlier].map((text) => {
    const [, year, month, day, bc, hour, minute, second] =
      /^(\d+)-(\d+)-(\d+)( \(BC\))? (\d+):(\d+):([\d.]+)$/.exec(text) ?? [];
    if (!year) throw failure("timestamp out of range");
    const micros = Math.round(((Number(hour) * 60 + Number(minute)) * 60 + Number(second)) * 1e6);
    return { year: bc ? 1 - Number(year) : Number(year), month: Number(month), day: Number(day), micros };
  }) as [Moment, Moment];
  const isForward = (a.year - b.year || a.month - b.month || a.day - b.day || a.micros - b.micros) >= 0;
  const [end, start, sign] = isForward ? [a, b, 1] : [b, a, -1];
  let months = (end.year - start.year) * 12 + end.month - start.month;
  let days = end.day - start.day - (end.micros < start.micros ? 1 : 0);
  for (; days < 0; months--) days += daysIn(start.year, start.month);
  return {
    months: sign * months,
    days: sign * days,
    micros: BigInt(sign * ((end.micros - start.micros + 864e8) % 864e8)),
  };
}

type Moment = Record<"year" | "month" | "day" | "micros", number>;
