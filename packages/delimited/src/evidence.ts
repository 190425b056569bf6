/** Compares a row's types and width with the rows under it, to tell a header from data. Pure. */
import { cellAt, filled, type Row, valuesAt } from "./row.ts";
import { holdsNumber, isFigure, isText, shapeOf, styleOf } from "./shape.ts";

/** How a cell compares with the column under it. */
type Comparison =
  /** A figure above figures of its shape. */
  | "fits"
  /** Text above figures, or a figure of another shape, such as a date above amounts. */
  | "misfits"
  /** A placeholder such as `n/a`, above figures. */
  | "missing"
  /** A text that occurs again in the column. */
  | "recurs"
  /** A code such as `A-12`, above codes of its shape. */
  | "resembles"
  | "unknown";

export interface Evidence {
  /** Text above text says nothing, and gives `unknown`. */
  verdict: "names" | "data" | "unknown";
  /** How many cells don't fit a column of figures. */
  misfits: number;
  /** Whether the row can't be data. It may then displace the header above it, so this is stricter than `names`. */
  isHeading: boolean;
  /** Whether its one misfit may be a stray value: the row mixes styles, and its texts match their columns' styles. */
  hasStray: boolean;
}

/** Gives the evidence on the row at an index. */
export type Weigh = (index: number) => Evidence;

/** A row is weighed once, and only if it is asked for. */
export function weighRows(rows: Row[]): Weigh {
  const known: Evidence[] = [];
  return (index) => (known[index] ??= weigh(rows[index] as Row, rows.slice(index + 1)));
}

function weigh(row: Row, under: Row[]): Evidence {
  const comparisons = compareCells(row, under);
  const count = (wanted: Comparison): number => comparisons.filter((each) => each === wanted).length;
  const fits = count("fits");
  const misfits = count("misfits");
  const isNames = misfits > fits || countsUp(row) > (misfits > 0 && misfits === fits ? 1 : 3);
  const isData = fits + count("missing") + count("resembles") > 0 || 2 * count("recurs") > filled(row).length;
  const isUnlike = fits + count("recurs") + count("resembles") === 0;
  const isRule = count("missing") > 0 && !/[\p{L}\d]/u.test(row.cells.join(""));
  const odd = [...comparisons.keys()].filter((column) => comparisons[column] === "misfits");
  return {
    verdict: isNames ? "names" : isData ? "data" : "unknown",
    misfits,
    isHeading: isUnlike && (isRule || namesFigures(row, under, odd)),
    hasStray: misfits === 1 && new Set(filled(row).map(styleOf)).size > 1 && !standsOut(row, under),
  };
}

/** Whether the cells in the `odd` columns, which don't fit the figures under them, may be names. */
function namesFigures(row: Row, under: Row[], odd: number[]): boolean {
  const isPlain = (column: number): boolean => {
    const shapes = shapesAt(under, column);
    return shapes.length > 1 && shapes.every(isFigure);
  };
  const worded = odd.filter((column) => !holdsNumber(cellAt(row, column)));
  // `2019` or `Week 1` may name a column, while `<5` is a measurement.
  const plain = odd.filter((column) => isPlain(column) && !/^[<>≤≥~≈]/.test(cellAt(row, column)));
  return worded.length > 1 || worded.some(isPlain) || plain.length > 1;
}

/** Whether any text in the row differs in style from most of the texts under it. */
export function standsOut(row: Row, under: Row[]): boolean {
  return row.cells.some((_, column) => {
    const value = cellAt(row, column);
    if (!value || isOverFigures(under, column)) return false;
    const styles = valuesAt(under, column).map(styleOf);
    return 2 * styles.filter((style) => style === styleOf(value)).length < styles.length;
  });
}

/** The columns that the row leaves blank, but that most rows under it fill. */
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

/** How many numbers the row has, if they are consecutive and beside a label, as in the header `name, 1, 2, 3, 4`. */
function countsUp({ cells }: Row): number {
  const numbers = cells.filter((cell) => !isText(cell.trim())).map(Number);
  const isNamed = numbers.length < cells.length;
  return isNamed && numbers.every((number, index) => number === (numbers[0] ?? 0) + index) ? numbers.length : 0;
}
