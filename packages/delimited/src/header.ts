/** Finds the header in the first rows of a CSV file or a sheet. It takes one that is clear, and otherwise refuses. */
import { gapsIn, isHeading, isOverFigures, weigh } from "./evidence.ts";
import { refusal } from "./refusal.ts";
import { cellAt, excerpt, filled, isSetApart, type Row, valuesAt } from "./row.ts";
import { isText } from "./shape.ts";

export interface Layout {
  /** Empty texts, if the file has no header. */
  headers: string[];
  body: Row[];
}

export interface HeaderOptions {
  header?: boolean;
  /** Only whether it is given matters: the caller has left those lines out. */
  skipRows?: number;
  skipAfterHeader?: number;
}

/** How many rows, blank ones aside, are looked at, and how many of them may be above the header. */
export const headSize = 200;
export const maxPreamble = 20;

const currencies = new Set(Intl.supportedValuesOf("currency"));

/** `rows` has no blank ones. */
export function findHeader(rows: Row[], options: HeaderOptions, notes: string[]): Layout {
  const [top] = rows;
  if (!top) throw refusal("The file has no rows.");
  if (options.header === false) return { headers: top.cells.map(() => ""), body: rows };

  const isPlaced = options.skipRows !== undefined;
  const isVouched = options.header === true || options.skipAfterHeader !== undefined;
  const titles = isPlaced ? 0 : countTitles(rows);
  const start = isPlaced || isVouched ? titles : titles + countGroupRows(rows, titles);
  const [header = top, ...under] = rows.slice(start);
  if (!isVouched) checkNames(header, under);
  const skipped = isVouched ? (options.skipAfterHeader ?? 0) : countUnitRows(header, under);
  if (!isVouched && !isPlaced) checkPlace(rows, start);

  for (const row of rows.slice(0, start)) notes.push(`Skipped line ${row.line}, above the header: ${excerpt(row)}.`);
  for (const row of under.slice(0, skipped)) {
    const remedy = isVouched ? "" : " It holds units. To load it, give --header.";
    notes.push(`Skipped line ${row.line}, under the header: ${excerpt(row)}.${remedy}`);
  }
  return { headers: header.cells, body: under.slice(skipped) };
}

/** The first row that is about as wide as the table, and is no comment. */
function firstWide(rows: Row[]): number {
  const fullest = Math.max(...rows.map((row) => filled(row).length));
  return rows.findIndex((row) => {
    const width = filled(row).length;
    return (width === fullest || width > Math.max(2, fullest / 2)) && !/^#\s/.test(row.cells[0] ?? "");
  });
}

/** The narrow rows at the top, if the first wide one holds names and they show a sign of being no part of the table. */
function countTitles(rows: Row[]): number {
  const start = firstWide(rows);
  const header = rows[start];
  const last = rows[start - 1];
  if (!header || !last || start > maxPreamble) return 0;
  const under = rows.slice(start + 1);
  const { verdict, misfits } = weigh(header, under);
  const isNames = verdict === "names";
  if (!isNames && !filled(header).every(isText)) return 0;
  if (misfits > 1 || isSetApart(last, header)) return start;

  const isRemark = (row: Row): boolean => /^(#|\/\/|--)\s|^```|:$/.test(filled(row)[0] ?? "");
  const isTableWider = under.length === 0 || under.some((row) => filled(row).length > 1);
  const isTitle = (row: Row): boolean =>
    filled(row).length === 1 && (isNames || (isTableWider && /\s/.test(filled(row)[0] ?? "")));
  const namesGroups = (row: Row): boolean =>
    isNames && row === last && row.cells.includes("") && (!!row.kinds || row.cells.length >= filled(header).length - 1);
  return rows.slice(0, start).every((row) => isRemark(row) || isTitle(row) || namesGroups(row)) ? start : 0;
}

/** The rows at the top of `under` that come before its data, down to the last that can't be data itself. */
function headingRows(under: Row[]): Row[] {
  let count = 0;
  for (const [index, row] of under.slice(0, maxPreamble).entries()) {
    const rest = under.slice(index + 1);
    if (isHeading(row, rest)) {
      count = index + 1;
      continue;
    }
    const { verdict } = weigh(row, rest);
    if (verdict === "data" || (verdict === "unknown" && filled(row).length > 1)) break;
  }
  return under.slice(0, count);
}

/**
 * The wide rows from `start` on that are above the real header. That is clear if it names every column, and they name
 * only groups of columns, or belong to a title that a blank row sets apart.
 */
function countGroupRows(rows: Row[], start: number): number {
  const count = headingRows(rows.slice(start + 1)).length;
  if (count === 0) return 0;
  const above = rows.slice(start, start + count);
  const [header, ...body] = rows.slice(start + count) as [Row, ...Row[]];
  if (!namesAll(header, body) || weigh(header, body).misfits < 2 || holdsUnits(header, body)) return 0;
  const areGroups = above.every((row) => unnamedColumns(row, body).length > 0);
  const areRemarks = start + count > 1 && isSetApart(above.at(-1) as Row, header);
  return areGroups || areRemarks ? count : 0;
}

/** A row of units is skipped. Any other row between the header and the data may be the header itself, or data. */
function countUnitRows(header: Row, under: Row[]): number {
  const headings = headingRows(under);
  const last = headings.at(-1);
  if (!last) return 0;
  const body = under.slice(headings.length);
  if (headings.length === 1 && namesAll(header, body) && holdsUnits(last, body, header)) return 1;
  throw doubt(
    last,
    `doesn't fit the rows under it, so line ${header.line} may not be the whole header.`,
    `If it is the header, give --skip-rows ${last.line - 1}. If it only describes the columns, give --skip-after-header ${headings.length}. If it is data, give --header.`,
  );
}

/** Units are written in brackets, or as short symbols above figures. A few letters alone could as well be names. */
function holdsUnits(row: Row, body: Row[], header?: Row): boolean {
  const isBracketed = (cell: string): boolean => /^[[(].+[\])]$/.test(cell);
  const isSymbol = (cell: string, column: number): boolean =>
    cell.length <= (/\P{L}/u.test(cell) ? 6 : 3) && isOverFigures(body, column);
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

function checkNames(header: Row, under: Row[]): void {
  const isData = under.length > 0 ? weigh(header, under).verdict === "data" : !filled(header).some(isText);
  if (!isData) return;
  throw doubt(
    header,
    "looks like data, not like column names.",
    "Say which it is with --no-header or --header. If the table starts elsewhere, give --skip-rows.",
  );
}

/** Refuses a header that may as well be a title or a remark, because types don't speak for it and its width or place doesn't. */
function checkPlace(rows: Row[], start: number): void {
  const [header, ...under] = rows.slice(start) as [Row, ...Row[]];
  const [above, next] = [rows[start - 1], under[0]];
  // A CSV file whose rows are wider than its header is refused for that.
  const isRagged = !header.kinds && under.some(({ cells }) => cells.slice(header.cells.length).some(Boolean));
  if (!next || isRagged) return;
  const isUnproven = weigh(header, under).verdict === "unknown";
  const isLone = filled(header).length === 1;
  const isNarrow = (isUnproven || isLone) && unnamedColumns(header, under).length > 0;
  const endsTitle = isUnproven && !!above && !isSetApart(above, header) && isSetApart(header, next);
  const wide = start === 0 ? firstWide(rows) : 0;
  const hasRival = wide > 0 && mayBeHeader(rows, wide);
  if (!isNarrow && !endsTitle && !hasRival) return;
  throw doubt(
    header,
    "may be a title or a remark, and not the header.",
    "Give --skip-rows with the number of lines above the header: 0, if this is it. If there is none, add --no-header.",
  );
}

/** Whether the first wide row could be the header, though the rows above it weren't clearly titles. */
function mayBeHeader(rows: Row[], wide: number): boolean {
  const [row, ...under] = rows.slice(wide) as [Row, ...Row[]];
  const isUnderSentences = rows.slice(0, wide).every((each) => /\s/.test(filled(each).join("")));
  return isHeading(row, under) || (isUnderSentences && filled(row).every(isText));
}

/** Tools that write an index leave the table's first column without a name, so that one doesn't count. */
function unnamedColumns(row: Row, body: Row[]): number[] {
  const first = row.cells.findIndex((_, column) => valuesAt(body, column).length > 0);
  return gapsIn(row, body).filter((column) => column !== first);
}

function namesAll(row: Row, body: Row[]): boolean {
  return unnamedColumns(row, body).length === 0 && new Set(filled(row)).size === filled(row).length;
}

function doubt({ line, cells }: Row, reason: string, hint: string): Error {
  return refusal({ line, value: cells.filter(Boolean).join(", "), reason }, hint);
}
