/** Tells a row of units from a row of names or of values. */
import { gapsIn, isOverFigures } from "./evidence.ts";
import { cellAt, type Row } from "./row.ts";
import { holdsNumber } from "./shape.ts";

const currencies = new Set(Intl.supportedValuesOf("currency"));

/**
 * Units are written in brackets, or as short symbols above figures. A few letters alone could as well be names, and
 * `TBD` or `<5` could be a value.
 */
export function holdsUnits(row: Row, body: Row[], header?: Row): boolean {
  const isBracketed = (cell: string): boolean => /^[[(].+[\])]$/.test(cell);
  const isSymbol = (cell: string, column: number): boolean =>
    cell.length <= (/\P{L}/u.test(cell) ? 6 : 3) &&
    (!/^\p{Lu}{3}$/u.test(cell) || currencies.has(cell)) &&
    (!holdsNumber(cell) || cell.includes("/")) &&
    isOverFigures(body, column);
  const isNoName = (cell: string, column: number): boolean =>
    /[^\p{L}\d_]|\p{Ll}\p{Lu}/u.test(cell) ||
    currencies.has(cell) ||
    (!!header && cell.length < Math.min(3, cellAt(header, column).length));
  const cells = row.cells.map((cell) => cell.trim());
  return (
    cells.length > 1 &&
    cells.some((cell) => /[^-–—.?]/.test(cell)) &&
    cells.every((cell, column) => !cell || isBracketed(cell) || isSymbol(cell, column)) &&
    (gapsIn(row, body).length > 0 || cells.some((cell, column) => cell && isNoName(cell, column)))
  );
}
