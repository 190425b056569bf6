/** Figures and times as people read them. The values in a result are never formatted. */
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";

export const formatCount = (count: number | bigint): string => count.toLocaleString("en-US");

/** Such as `1 row` or `1,200 rows`. */
export const counted = (count: number | bigint, noun: string): string =>
  `${formatCount(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

export function formatBytes(bytes: number | bigint): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(Number(bytes), 1)) / 10), units.length - 1);
  return `${Number((Number(bytes) / 1024 ** power).toFixed(1))}\u00a0${units[power]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** In the browser's time zone. Empty without a time. */
export const formatTime = (time: Timestamp | Date | undefined): string =>
  time ? timeFormat.format(time instanceof Date ? time : timestampDate(time)) : "";

/** A value of one of the API's enums, in words, such as `on change`. */
export const enumName = (values: Record<string, number>, value: number): string =>
  (Object.keys(values).find((name) => values[name] === value) ?? "unknown").toLowerCase().replaceAll("_", " ");

export const yesOrNo = (value: boolean): string => (value ? "yes" : "no");

/** What a select with these options shows for a value. */
export const labelIn = <Value>(options: readonly (readonly [Value, string])[], value: Value): string =>
  options.find(([each]) => each === value)?.[1] ?? "";
