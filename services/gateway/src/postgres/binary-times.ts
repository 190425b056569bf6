/** Dates, times and intervals, between their text and Postgres's bytes, which count from the year 2000. */
import { int32 } from "./backend.ts";
import type { Codec } from "./binary.ts";

const dayMs = 86_400_000;
const dayMicros = 86_400_000_000n;
/** The calendar repeats after 400 years, which brings any year within the reach of `Date`. */
const cycleDays = 146_097;
const endlessDate = { infinity: 2 ** 31 - 1, "-infinity": -(2 ** 31) };
const endlessTime = { infinity: 2n ** 63n - 1n, "-infinity": -(2n ** 63n) };

const pad = (value: number | bigint, width = 2): string => String(value).padStart(width, "0");
const isEndless = (text: string): text is keyof typeof endlessDate => text.endsWith("infinity");
const nameOf = (names: object, value: unknown) => Object.entries(names).find(([, each]) => each === value)?.[0];

export function int64(value: bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64BE(value);
  return bytes;
}

function daysOf(text: string): number {
  const [written = 0, month = 1, day = 1] = text.split(/[- ]/, 3).map(Number);
  const year = (text.endsWith("BC") ? 1 - written : written) - 2000;
  const cycles = Math.floor(year / 400);
  return cycles * cycleDays + (Date.UTC(2000 + year - 400 * cycles, month - 1, day) - Date.UTC(2000, 0)) / dayMs;
}

function dateText(days: number, time = ""): string {
  const cycles = Math.floor(days / cycleDays);
  const date = new Date(Date.UTC(2000, 0, 1 + days - cycles * cycleDays));
  const year = date.getUTCFullYear() + 400 * cycles;
  return `${pad(year > 0 ? year : 1 - year, 4)}${date.toISOString().slice(4, 10)}${time}${year > 0 ? "" : " BC"}`;
}

function microsOf(text: string): bigint {
  const [, minus, hours = 0, minutes = 0, seconds = 0, part = ""] = /(-?)(\d+):(\d+):(\d+)\.?(\d*)/.exec(text) ?? [];
  const whole = (BigInt(hours) * 60n + BigInt(minutes)) * 60n + BigInt(seconds);
  return (whole * 1_000_000n + BigInt(part.padEnd(6, "0"))) * (minus ? -1n : 1n);
}

/** Of the offset that follows a time, if one does. */
function secondsWest(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /:[\d.]+([-+])(\d+):?(\d*):?(\d*)/.exec(text) ?? [];
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * (sign === "+" ? -1 : 1);
}

function clockText(micros: bigint): string {
  if (micros < 0n) return `-${clockText(-micros)}`;
  const seconds = micros / 1_000_000n;
  const part = `.${pad(micros % 1_000_000n, 6)}`.replace(/\.?0*$/, "");
  return `${pad(seconds / 3600n)}:${pad((seconds / 60n) % 60n)}:${pad(seconds % 60n)}${part}`;
}

const timestamp = (zone: string): Codec => ({
  size: 8,
  write: (text) =>
    int64(
      isEndless(text)
        ? endlessTime[text]
        : BigInt(daysOf(text)) * dayMicros + microsOf(text) + BigInt(secondsWest(text)) * 1_000_000n,
    ),
  read(bytes) {
    const micros = bytes.readBigInt64BE();
    const time = ((micros % dayMicros) + dayMicros) % dayMicros;
    return nameOf(endlessTime, micros) ?? dateText(Number((micros - time) / dayMicros), ` ${clockText(time)}${zone}`);
  },
});

export const timeCodecs: Record<string, Codec> = {
  date: {
    size: 4,
    write: (text) => int32(isEndless(text) ? endlessDate[text] : daysOf(text)),
    read: (bytes) => nameOf(endlessDate, bytes.readInt32BE()) ?? dateText(bytes.readInt32BE()),
  },
  timestamp: timestamp(""),
  timestamptz: timestamp("+00"),
  time: { size: 8, write: (text) => int64(microsOf(text)), read: (bytes) => clockText(bytes.readBigInt64BE()) },
  timetz: {
    size: 12,
    write: (text) => Buffer.concat([int64(microsOf(text)), int32(secondsWest(text))]),
    read(bytes) {
      const east = BigInt(-bytes.readInt32BE(8)) * 1_000_000n;
      return clockText(bytes.readBigInt64BE()) + (east < 0n ? "" : "+") + clockText(east).replace(/(:00)+$/, "");
    },
  },
  interval: {
    size: 16,
    write(text) {
      const count = (unit: string): number => Number(new RegExp(`(-?\\d+) ${unit}`).exec(text)?.[1] ?? 0);
      return Buffer.concat([int64(microsOf(text)), int32(count("day")), int32(12 * count("year") + count("mon"))]);
    },
    read: (bytes) => `${bytes.readInt32BE(12)} mons ${bytes.readInt32BE(8)} days ${clockText(bytes.readBigInt64BE())}`,
  },
};
