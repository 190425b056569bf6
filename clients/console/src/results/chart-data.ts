/** From the rows of a result to the series of a chart. Pure. */
import type { QueryResult } from "@lakehouse/client";
import { isNumeric, isTemporal, printerFor, timeOf } from "./values.ts";

export const chartKinds = ["Bar", "Line", "Scatter"] as const;

/** Columns are given by position, and `split` is -1 for none. */
export interface ChartChoice {
  kind: (typeof chartKinds)[number];
  x: number;
  y: number;
  split: number;
}

export interface ChartData {
  axis: "category" | "time" | "value";
  /** The labels of a category axis, in the order of the rows, whichever series has them. */
  categories?: string[];
  /** X holds whole numbers, such as years, so no tick may fall between two. */
  wholeX: boolean;
  series: { name: string; points: [x: string | number, y: number][] }[];
  /** What the picture leaves out or changes. */
  caveats: string[];
}

type Rows = Pick<QueryResult, "columns" | "rows">;

const maxRows = 5000;
const maxSeries = 8;

/** Undefined if there is no number to draw. */
export function suggestChart({ columns, rows }: Rows): ChartChoice | undefined {
  const y = columns.findLastIndex(({ type }) => isNumeric(type));
  if (y < 0) return undefined;
  const labels = columns.flatMap(({ type }, at) => (isNumeric(type) ? [] : [at]));
  const x = labels.find((at) => isTemporal(columns[at]?.type ?? "")) ?? labels[0] ?? 0;
  const distinct = (at: number) => new Set(rows.slice(0, maxRows).map((row) => row[at])).size;
  const repeats = distinct(x) < Math.min(rows.length, maxRows);
  const split = labels.find((at) => repeats && at !== x && distinct(at) <= maxSeries) ?? -1;
  return { kind: isTemporal(columns[x]?.type ?? "") ? "Line" : labels.length > 0 ? "Bar" : "Scatter", x, y, split };
}

export function chartData({ columns, rows }: Rows, { kind, x, y, split }: ChartChoice): ChartData {
  const xType = columns[x]?.type ?? "";
  const axis = kind === "Bar" ? "category" : isTemporal(xType) ? "time" : isNumeric(xType) ? "value" : "category";
  const printX = printerFor(xType);
  const printSplit = printerFor(columns[split]?.type ?? "");
  const place = { category: String, time: timeOf, value: Number }[axis];
  const taken = rows.slice(0, maxRows).map((row) => ({
    name: split < 0 ? (columns[y]?.name ?? "") : printSplit(row[split] ?? null),
    at: place(printX(row[x] ?? null)),
    value: Number(row[y] ?? Number.NaN),
  }));
  const drawn = taken.filter(({ at, value }) => Number.isFinite(value) && (axis === "category" || Number.isFinite(at)));
  const groups = [...Map.groupBy(drawn, ({ name }) => name)];
  // Adding binary fractions leaves digits that the column's type can't hold.
  const scale = /^DECIMAL\(\d+,(\d+)\)$/.exec(columns[y]?.type ?? "")?.[1];
  const add = (a: number, b: number) => (scale ? Number((a + b).toFixed(Number(scale))) : a + b);
  let summed = false;
  const series = groups.slice(0, maxSeries).map(([name, members]): ChartData["series"][number] => {
    if (kind === "Scatter") return { name, points: members.map(({ at, value }) => [at, value]) };
    const sums = new Map<string | number, number>();
    for (const { at, value } of members) sums.set(at, add(value, sums.get(at) ?? 0));
    summed ||= sums.size < members.length;
    return { name, points: axis === "category" ? [...sums] : [...sums].sort(([a], [b]) => Number(a) - Number(b)) };
  });
  const caveats = [
    rows.length > maxRows && "Only the first 5,000 rows are drawn.",
    groups.length > maxSeries && `Only ${maxSeries} of ${groups.length} series are drawn.`,
    drawn.length < taken.length && "NULL and infinite values are left out.",
    summed && "Values of the same X are added up.",
  ].filter((caveat) => typeof caveat === "string");
  const categories = axis === "category" ? [...new Set(taken.map(({ at }) => String(at)))] : undefined;
  const wholeX = axis === "value" && drawn.every(({ at }) => Number.isInteger(at));
  return { axis, categories, wholeX, series, caveats };
}
