/** Works out a CSV file's layout from its first rows. DuckDB's sniffer reads a malformed file as one column. Pure. */
import {
  cellAt,
  checkFooter,
  type Dialect,
  detectDialect,
  FileRefusal,
  type Finding,
  findHeader,
  type HeaderOptions,
  headSize,
  isBlank,
  openWindow,
  type Row,
  rowParser,
  tailSize,
  takeDeclaredDelimiter,
  takeLines,
} from "@lakehouse/delimited";
import { distinctColumns } from "@lakehouse/sql";
import { remoteFailed } from "./failure.ts";

export interface CsvLayout extends Dialect {
  headers: string[];
  /** The rows above the first of values, blank ones included. */
  skip: number;
}

export interface CsvOptions extends HeaderOptions {
  keepFooter?: boolean;
}

const whereOptionsGo = "The mount's owner gives a dataset's options when refreshing the mount.";

/** `whole` says that `head` is all of the file. Undefined if the file is blank. */
export function csvLayout(head: string, whole: boolean, options: CsvOptions = {}): CsvLayout | undefined {
  const { skipRows = 0 } = options;
  const window = { ...openWindow([head].values()), final: whole };
  const declared = takeDeclaredDelimiter(window);
  const table = { ...window };
  while (table.line <= skipRows && table.at < head.length) takeLines(table, /[^\r\n]*(\r\n?|\n)?/y);
  const dialect = detectDialect(table, { delimiter: declared });
  const takeRow = rowParser(dialect);
  const rows: Row[] = [];
  unlessRefused(() => {
    while (rows.length < skipRows + headSize && window.at < head.length) rows.push(takeRow(window));
  });
  const filled = rows.filter((row) => row.line > skipRows && !isBlank(row));
  if (filled.length === 0) {
    if (whole && window.at === head.length && !head.includes('"')) return undefined;
    throw remoteFailed("A CSV file's header is too long, too far down, or has a stray quote.");
  }
  const found = orFailed(
    () => findHeader(filled, options, []),
    ({ line, reason }, hint) => `A CSV file has no header that is clear: line ${line} ${reason} ${hint}`,
  );
  const lastAbove = rows.findLastIndex((row) => row.line <= skipRows || !(isBlank(row) || found.body.includes(row)));
  const names = found.headers.slice(1);
  const spaced = dialect.spaced || (names.length > 0 && names.every((name) => name.startsWith(" ")));
  const headers = spaced ? found.headers.map((name) => name.trim()) : found.headers;
  return { ...dialect, spaced, headers, skip: lastAbove + (declared ? 2 : 1) };
}

/** Refuses the totals and footnotes that an import refuses. Unless it is `whole`, `tail` may begin within a row. */
export function checkCsvTail(layout: CsvLayout, tail: string, whole: boolean): void {
  const window = openWindow([tail].values());
  const takeRow = rowParser(layout);
  const rows: Row[] = [];
  const declared = whole && takeDeclaredDelimiter(window) ? 1 : 0;
  while (window.at < tail.length) {
    const row = unlessRefused(() => takeRow(window));
    if (row) rows.push(row);
    else takeLines(window, /[^\r\n]*/y);
  }
  const { headers, skip } = layout;
  // Skip rows of another width: here one may be a fragment, and the engine refuses a real one itself.
  const body = rows
    .slice(whole ? skip - declared : 1)
    .filter((row) => row.cells.length === headers.length && !isBlank(row))
    .filter((row) => headers.some((header, column) => header.trim() !== cellAt(row, column)));
  orFailed(
    () => checkFooter(body.slice(-tailSize), whole && body.length <= tailSize),
    ({ reason }) => `The end of a CSV file ${reason} To read it as data, turn on the option keepFooter.`,
  );
}

/** A refusal quotes the file, so only its line, its reason and its hint are passed on. A crawl shows no separate hint. */
function orFailed<T>(work: () => T, describe: (finding: Finding, hint?: string) => string): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FileRefusal) || !error.findings[0]) throw error;
    throw remoteFailed(`${describe(error.findings[0], error.hint)} ${whereOptionsGo}`);
  }
}

function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FileRefusal) return undefined;
    throw error;
  }
}

export function columnNames(headers: string[]): string[] {
  const columns = headers.map((header, index) => ({ name: header.trim() || `column${index}`, type: "VARCHAR" }));
  return distinctColumns(columns).map(({ name }) => name);
}
