/** Finds totals and footnotes at the end of a CSV file or a sheet, and refuses it until the user says what to do. */
import { refusal } from "./refusal.ts";
import { cellAt, filled, isSetApart, type Row, valuesAt } from "./row.ts";
import { isText, shapeOf } from "./shape.ts";

/** How many of the last rows are looked at. */
export const tailSize = 200;

/** A column's number in the last row, and those above it that aren't zero. */
interface Amounts {
  column: number;
  last: number;
  terms: number[];
}

const totalLabel = /^((grand |sub)?total[es]?|sum|summe|gesamt|totaal|итого|合计|合計):?$/i;

/** `tail` is the last rows under the header, without blank ones. `whole` says that it is all of them. */
export function checkFooter(tail: Row[], whole: boolean): void {
  const footnotes = countFootnotes(tail) || tail.slice(-1).filter(isEndMark).length;
  const last = tail.at(-footnotes - 1);
  const hasTotals = !!last && isTotals(last, tail.slice(0, -footnotes - 1), whole);
  const count = footnotes + Number(hasTotals);
  if (count === 0) return;
  const { line, cells } = tail.at(-count) as Row;
  const reason = hasTotals ? "looks like a row of totals." : "looks like a note under the table.";
  throw refusal(
    { line, value: cells.filter(Boolean).join(", "), reason },
    `Give the option skipFooter as ${count} to leave it out, or as 0 to load it.`,
  );
}

/** The end-of-file character of DOS, or the end of a Markdown code block. */
export function isEndMark({ cells }: Row): boolean {
  return ["\x1a", "```"].includes(cells.join("").trim());
}

/** Counts final rows of one text each under a wider table, if set apart by a blank row or in a column of figures. */
function countFootnotes(tail: Row[]): number {
  const end = tail.findLastIndex((row) => filled(row).length > 1 || !filled(row).every(isText)) + 1;
  const table = tail.slice(0, end);
  const before = tail[end - 2];
  const last = tail[end - 1];
  const note = tail[end];
  if (!before || !last || !note || table.some((row) => filled(row).length < 2)) return 0;
  const column = note.cells.findIndex((cell) => cell.trim());
  if (!isLabel(cellAt(note, column))) return 0;
  const isApart = isSetApart(last, note) && !isSetApart(before, last);
  const values = valuesAt(table, column);
  return isApart || (values.length > 0 && !values.some(isText)) ? tail.length - end : 0;
}

/** Whether the row has at most one label, and either it says "total" or the figures are sums of the rows above. */
function isTotals(row: Row, above: Row[], whole: boolean): boolean {
  const labels = filled(row).filter(isLabel);
  if (labels.length > 1 || labels.length === filled(row).length) return false;
  if (totalLabel.test(filled(row)[0] ?? "")) return true;
  return above.length > 1 && [".", ","].some((point) => addsUp(row, above, whole, point));
}

/** Small numbers add up by chance, so a sum counts only if it has enough digits, or the row's first cells stand out. */
function addsUp(row: Row, above: Row[], whole: boolean, point: string): boolean {
  const columns = row.cells.flatMap((_, column): Amounts[] => {
    const last = amountOf(cellAt(row, column), point);
    const terms = valuesAt(above, column).map((value) => amountOf(value, point));
    return Number.isNaN(last) ? [] : [{ column, last, terms: terms.filter(Boolean) }];
  });
  const totals = columns.filter(whole ? isSum : exceedsSum);
  const [first] = totals;
  if (!first || totals.length < (whole ? columns.length / 2 : columns.length)) return false;
  const digits = totals
    .map(({ last }) =>
      String(last)
        .replace(/\D/g, "")
        .replace(/^0+|0+$/g, ""),
    )
    .join("");
  return (whole && above.length > 2 && digits.length > 2) || isLedOddly(row, above, first.column);
}

/** Two terms such as 1 and 2 don't count: 1, 2, 3 is more likely a sequence than a sum. */
function isSum({ last, terms }: Amounts): boolean {
  const [first = 0, second] = terms;
  if (terms.length < 2 || (terms.length === 2 && second === 2 * first)) return false;
  return Math.abs(last - sumOf(terms)) < 1e-9 * Math.abs(last);
}

/** The test for a total when only the last rows are known: it must exceed their sum. */
function exceedsSum({ last, terms }: Amounts): boolean {
  return terms.length > 50 && terms.every((term) => term > 0) && last > sumOf(terms);
}

function sumOf(terms: number[]): number {
  return terms.reduce((sum, term) => sum + term, 0);
}

/** Whether the row, left of `end`, is blank where all rows above have a value, or has a label where they have figures. */
function isLedOddly(row: Row, above: Row[], end: number): boolean {
  return row.cells.slice(0, end).some((_, column) => {
    const values = valuesAt(above, column);
    const cell = cellAt(row, column);
    return values.length === above.length && (!cell || (isLabel(cell) && !values.some(isText)));
  });
}

function isLabel(cell: string): boolean {
  return isText(cell) && shapeOf(cell) !== "missing";
}

/** NaN, unless the value is a number, with or without a currency's sign. */
function amountOf(value: string, point: string): number {
  const number = value.replace(/\s?\p{Sc}\s?/u, "");
  if (!["number", "year"].includes(shapeOf(number))) return Number.NaN;
  const sign = /^[-−(]|-$/.test(number) ? -1 : 1;
  return sign * Number(number.replace(point === "." ? /[^\d.]/g : /[^\d,]/g, "").replace(",", "."));
}
