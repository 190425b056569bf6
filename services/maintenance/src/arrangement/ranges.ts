/** Where each file lies within a column's values, for a picture. Pure. */
import { ascending, type Bounds, scaleFor } from "./look-ups.ts";

export interface Range {
  start: number;
  end: number;
}

const maxRanges = 200;

/** From 0 to 1, in order of start. A file with unknown bounds spans it all, and one with only NULLs is left out. */
export function fileRanges(files: Bounds[], type: string): Range[] {
  const held = files.filter(({ values }) => values > 0);
  const known = held.filter(({ min, max }) => min !== null && max !== null && type !== "BLOB");
  const placeOf = placesFor(type, known);
  const ranges = [
    ...known.map(({ min, max }) => ({ start: placeOf(min) ?? 0, end: placeOf(max) ?? 1 })),
    ...Array.from({ length: held.length - known.length }, () => ({ start: 0, end: 1 })),
  ].sort((a, b) => a.start - b.start || a.end - b.end);
  const step = Math.ceil(ranges.length / maxRanges);
  return ranges.filter((_, index) => index % step === 0);
}

/** Maps bounds to 0..1: numbers and dates to scale, and other types evenly spaced in sort order. */
function placesFor(type: string, files: Bounds[]): (bound: string | null) => number | undefined {
  const pointOf = scaleFor(type, files);
  const bounds = [...new Set(files.flatMap(({ min, max }) => [min ?? "", max ?? ""]))];
  const ordered = bounds.map((text) => ({ text, point: pointOf(text) })).sort((a, b) => ascending(a.point, b.point));
  const measure = /^(DATE|TIMESTAMP)/.test(type) ? Date.parse : /INT|DECIMAL|FLOAT|DOUBLE/.test(type) && Number;
  const measured = ordered.map(({ text }) => (measure ? measure(text) : Number.NaN));
  const spread = (measured.at(-1) ?? 0) - (measured[0] ?? 0);
  const toScale = spread > 0 && [spread, ...measured].every(Number.isFinite);
  const placeAt = (rank: number) =>
    toScale ? ((measured[rank] ?? 0) - (measured[0] ?? 0)) / spread : rank / (ordered.length - 1);
  const places = new Map(ordered.length > 1 ? ordered.map(({ text }, rank) => [text, placeAt(rank)]) : []);
  return (bound) => places.get(bound ?? "");
}
