/** Weighs a row against the rows under it: whether it fits their types, and whether it has their width. Pure. */
import { cellAt, filled, type Row, valuesAt } from "./row.ts";
import { isFigure, isText, shapeOf } from "./shape.ts";

/** How a cell compares with the column under it. */
type Comparison =
  /** A figure above figures of its shape. */
  | "fits"
  /** Text above figures, or a figure of another shape, such as a date above amounts. */
  | "misfits"
  /** A stand-in such as `n/a`, above figures. */
  | "missing"
  /** A text that the column holds again. */
  | "recurs"
  /** A code such as `A-12`, above codes of its shape. */
  | "resembles"
  | "unknown";

export interface Evidence {
  /** Text above text says nothing, and gives `unknown`. */
  verdict: "names" | "data" | "unknown";
  /** How many cells don't fit a column of figures. */
  misfits: number;
}

export function weigh(row: Row, under: Row[]): Evidence {
  const comparisons = compareCells(row, under);
  const count = (wanted: Comparison): number => comparisons.filter((each) => each === wanted).length;
  const misfits = count("misfits");
  if (misfits > count("fits") || countsUp(row)) return { verdict: "names", misfits };
  const isData = count("fits") + count("missing") + count("resembles") > 0 || 2 * count("recurs") > filled(row).length;
  return { verdict: isData ? "data" : "unknown", misfits };
}

/**
 * Whether a row can't be taken for data: nothing in it is like the rows under it, and it has words or only signs where
 * they have figures. This overturns the row above it, so it takes more than a verdict of `names` does.
 */
export function isHeading(row: Row, under: Row[]): boolean {
  const comparisons = compareCells(row, under);
  if (comparisons.some((each) => each === "fits" || each === "recurs" || each === "resembles")) return false;
  if (row.cells.length > 1 && comparisons.includes("missing") && !/[\p{L}\d]/u.test(row.cells.join(""))) return true;
  const columns = [...comparisons.keys()].filter((column) => comparisons[column] === "misfits");
  // A value such as `about 12` is a figure that was typed loosely.
  const worded = columns.filter((column) => !/(?<![\p{L}\d/^])\d/u.test(cellAt(row, column).normalize("NFKC")));
  const isPlain = (column: number): boolean => {
    const shapes = shapesAt(under, column);
    return shapes.length > 1 && shapes.every(isFigure);
  };
  return worded.length > 1 || worded.some(isPlain) || columns.filter(isPlain).length > 1;
}

/** The columns that most rows under it fill, and that it leaves blank. */
export function gapsIn(row: Row, under: Row[]): number[] {
  const width = Math.max(0, ...under.map(({ cells }) => cells.length));
  const columns = Array.from({ length: width }, (_, column) => column);
  return columns.filter((column) => !cellAt(row, column) && 2 * valuesAt(under, column).length > under.length);
}

export function isOverFigures(under: Row[], column: number): boolean {
  return areFigures(shapesAt(under, column));
}

function compareCells(row: Row, under: Row[]): Comparison[] {
  const isRepeat = (other: Row): boolean => row.cells.every((_, at) => cellAt(row, at) === cellAt(other, at));
  const others = under.filter((other) => !isRepeat(other));
  return row.cells.map((_, column) => {
    const value = cellAt(row, column);
    if (!value) return "unknown";
    const recurs = others.some((other) => cellAt(other, column) === value);
    return compare(shapeOf(value), shapesAt(under, column), recurs);
  });
}

function compare(shape: string, column: string[], recurs: boolean): Comparison {
  const isUsual = 2 * column.filter((each) => each === shape).length > column.length;
  if (!areFigures(column)) {
    if (shape !== "words" && isUsual) return "resembles";
    return recurs ? "recurs" : "unknown";
  }
  // Years name columns, unless the column holds years.
  if (shape === "year") return isUsual ? "fits" : "misfits";
  if (isFigure(shape) && (column.includes(shape) || (shape === "number" && column.includes("year")))) return "fits";
  if (shape === "missing") return "missing";
  return recurs ? "recurs" : "misfits";
}

function shapesAt(rows: Row[], column: number): string[] {
  return valuesAt(rows, column)
    .map(shapeOf)
    .filter((shape) => shape !== "missing");
}

function areFigures(shapes: string[]): boolean {
  return shapes.length > 0 && 2 * shapes.filter(isFigure).length >= shapes.length;
}

/** Such as `name, 1, 2, 3, 4` above a column for each month. */
function countsUp({ cells }: Row): boolean {
  const numbers = cells.filter((cell) => !isText(cell.trim())).map(Number);
  const isNamed = numbers.length < cells.length;
  return isNamed && numbers.length > 3 && numbers.every((number, index) => number === (numbers[0] ?? 0) + index);
}
