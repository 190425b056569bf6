/** Finds the header in the first rows of a CSV file or a sheet. It refuses the file if the header is ambiguous. */
import { type Evidence, gapsIn, isOverFigures, standsOut, type Weigh, weighRows } from "./evidence.ts";
import { refusal } from "./refusal.ts";
import { excerpt, filled, isSetApart, type Row, valuesAt } from "./row.ts";
import { isText, styleOf } from "./shape.ts";
import { holdsUnits } from "./units.ts";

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

/** `rows` has no blank ones. */
export function findHeader(rows: Row[], options: HeaderOptions, notes: string[]): Layout {
  const [top] = rows;
  if (!top) throw refusal("The file has no rows.");
  if (options.header === false) return { headers: top.cells.map(() => ""), body: rows };

  const evidence = weighRows(rows);
  const isPlaced = options.skipRows !== undefined;
  const isVouched = options.header === true || options.skipAfterHeader !== undefined;
  const titles = isPlaced ? 0 : countTitles(rows, evidence);
  const start = isPlaced || isVouched ? titles : titles + countGroupRows(rows, titles, evidence);
  const [header = top, ...under] = rows.slice(start);
  if (!isVouched) checkNames(header, under, evidence(start));
  const skipped = isVouched ? (options.skipAfterHeader ?? 0) : countUnitRows(rows, start, evidence);
  if (!isVouched && !isPlaced) checkPlace(rows, start, evidence);

  for (const row of rows.slice(0, start)) notes.push(`Skipped line ${row.line}, above the header: ${excerpt(row)}.`);
  for (const row of under.slice(0, skipped)) {
    const remedy = isVouched ? "" : " It holds units. To load it, turn on the option header.";
    notes.push(`Skipped line ${row.line}, under the header: ${excerpt(row)}.${remedy}`);
  }
  return { headers: header.cells, body: under.slice(skipped) };
}

/** The first row that is about as wide as the table, and is neither a comment nor the start of a Markdown code block. */
function firstWide(rows: Row[]): number {
  const fullest = Math.max(...rows.map((row) => filled(row).length));
  return rows.findIndex((row) => {
    const width = filled(row).length;
    return (width === fullest || width > Math.max(2, fullest / 2)) && !/^(#\s|```)/.test(row.cells[0] ?? "");
  });
}

/** Counts the narrow rows above the first wide one, if that holds names and they look like titles or remarks. */
function countTitles(rows: Row[], evidence: Weigh): number {
  const start = firstWide(rows);
  const header = rows[start];
  const last = rows[start - 1];
  if (!header || !last || start > maxPreamble) return 0;
  const under = rows.slice(start + 1);
  const { verdict, misfits } = evidence(start);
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

/** Counts the rows between `start` and the data, up to the last one that can't be data. */
function countHeadings(rows: Row[], start: number, evidence: Weigh): number {
  const [header, ...under] = rows.slice(start) as [Row, ...Row[]];
  // A row of only two capitalised cells is not clearly the header: it may be a remark, or names of column groups.
  const names = filled(header);
  const isClear = namesAll(header, under) && (names.length > 2 || names.every((name) => styleOf(name) === "lower"));
  let count = 0;
  for (const [index, row] of under.slice(0, maxPreamble).entries()) {
    const { verdict, isHeading, hasStray } = evidence(start + 1 + index);
    if (isHeading && !(hasStray && isClear && !isSetApart(header, row))) count = index + 1;
    else if (verdict === "data" || (verdict === "unknown" && filled(row).length > 1)) break;
  }
  return count;
}

/**
 * Counts the wide rows from `start` that are above the real header. They count only if that header names every column,
 * and they either name only groups of columns or belong to a title that a blank row sets apart.
 */
function countGroupRows(rows: Row[], start: number, evidence: Weigh): number {
  const count = countHeadings(rows, start, evidence);
  if (count === 0) return 0;
  const above = rows.slice(start, start + count);
  const [header, ...body] = rows.slice(start + count) as [Row, ...Row[]];
  if (!namesAll(header, body) || evidence(start + count).misfits < 2 || holdsUnits(header, body)) return 0;
  const areGroups = above.every((row) => unnamedColumns(row, body).length > 0);
  const areRemarks = start + count > 1 && isSetApart(above.at(-1) as Row, header);
  return areGroups || areRemarks ? count : 0;
}

/** Returns 1 for a row of units under the header. Any other row between the header and the data refuses the file. */
function countUnitRows(rows: Row[], start: number, evidence: Weigh): number {
  const count = countHeadings(rows, start, evidence);
  if (count === 0) return 0;
  const header = rows[start] as Row;
  const [last, ...body] = rows.slice(start + count) as [Row, ...Row[]];
  if (count === 1 && namesAll(header, body) && holdsUnits(last, body, header)) return 1;
  throw doubt(
    last,
    `doesn't fit the rows under it, so line ${header.line} may not be the whole header.`,
    `If it is the header, give the option skipRows as ${last.line - 1}. If it only describes the columns, give the option skipAfterHeader as ${count}. If it is data, turn on the option header.`,
  );
}

function checkNames(header: Row, under: Row[], { verdict }: Evidence): void {
  // With no rows under it, only a year or a date passes for a name, and only beside a word.
  const figures = filled(header).filter((cell) => !isText(cell));
  const isLoneRow = figures.length === filled(header).length || figures.some((cell) => !/\b(19|20)\d\d\b/.test(cell));
  const isData = under.length > 0 ? verdict === "data" : isLoneRow;
  if (!isData) return;
  throw doubt(
    header,
    "looks like data, not like column names.",
    "If it is data, turn off the option header, and if not, turn on the option header. If the table starts elsewhere, give the option skipRows.",
  );
}

/** Refuses a header that may as well be a title or a remark. */
function checkPlace(rows: Row[], start: number, evidence: Weigh): void {
  const [header, ...under] = rows.slice(start) as [Row, ...Row[]];
  // A CSV file whose rows are wider than its header is refused for that.
  const isRagged = !header.kinds && under.some(({ cells }) => cells.slice(header.cells.length).some(Boolean));
  if (under.length === 0 || isRagged) return;
  const isLone = filled(header).length === 1 && unnamedColumns(header, under).length > 0;
  const isUnsure = evidence(start).verdict === "unknown" && isOutOfPlace(rows, start, evidence);
  if (!isLone && !isUnsure && !(start === 0 && hasRival(rows, evidence))) return;
  throw doubt(
    header,
    "may be a title or a remark, and not the header.",
    "Give the option skipRows as the number of lines above the header: 0, if this is it. If there is none, also turn off the option header.",
  );
}

/** For a header that types don't confirm: whether it may be data with a missing figure, or be above the real header. */
function isOutOfPlace(rows: Row[], start: number, evidence: Weigh): boolean {
  const [header, next, ...rest] = rows.slice(start) as [Row, Row, ...Row[]];
  const under = [next, ...rest];
  const gaps = unnamedColumns(header, under);
  if (gaps.some((gap) => isOverFigures(under, gap)) && !standsOut(header, under)) return true;
  if (evidence(start + 1).verdict === "data" || !namesAll(next, rest)) return false;
  const above = rows[start - 1];
  const names = filled(header).length;
  const isSentence = names === 1 && /\s/.test(filled(header).join(""));
  if (isSetApart(header, next)) return gaps.length > 0 || (above ? !isSetApart(above, header) : isSentence);
  // A remark fills the first two cells, and names of groups leave many columns unnamed.
  const isNarrow = names < 2 * gaps.length || (names === 2 && !header.cells.slice(gaps[0]).some(Boolean));
  return gaps.length > 0 && (isNarrow || standsOut(next, rest));
}

/** Whether the first wide row could be the header, though the rows above it weren't clearly titles. */
function hasRival(rows: Row[], evidence: Weigh): boolean {
  const wide = firstWide(rows);
  if (wide <= 0) return false;
  const isUnderSentences = rows
    .slice(0, wide)
    .every((each) => filled(each).length === 1 && /\s/.test(filled(each).join("")));
  return evidence(wide).isHeading || (isUnderSentences && filled(rows[wide] as Row).every(isText));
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
