/** Finds a CSV file's delimiter and quoting from its first rows. */

import { type Dialect, rowParser } from "./csv-rows.ts";
import { headSize, maxPreamble } from "./header.ts";
import { FileRefusal } from "./refusal.ts";
import { isBlank, type Row } from "./row.ts";
import { type TextWindow, takeLines } from "./window.ts";

/** In order of preference for ties: an earlier delimiter is less likely to occur inside a value. */
const delimiters = ["\t", "\x01", "\x1f", ";", "|", ","];

interface Trial {
  dialect: Dialect;
  rows: Row[];
  broken: boolean;
}

/** Takes a first line such as `sep=;`, which Excel reads and writes, and gives its delimiter. */
export function takeDeclaredDelimiter(window: TextWindow): string | undefined {
  return takeLines(window, /"?sep=[^\w"\r\n]"?(\r\n?|\n)/y)?.split("=")[1]?.[0];
}

export function detectDialect(window: TextWindow, options: Partial<Dialect>): Dialect {
  const tryDelimiter = (delimiter: string): Trial => {
    // In a file of commas, stray quotes more likely mean damage than a writer that never quotes.
    const usual = [
      "doubled",
      "backslash",
      ...(delimiter === "\t" || delimiter === "|" ? ["none" as const] : []),
    ] as const;
    const [first = "doubled", ...others] = options.quoting ? [options.quoting] : usual;
    const trial = tryDialect(window, { delimiter, quoting: first });
    if (!trial.broken) return trial;
    return others.map((quoting) => tryDialect(window, { delimiter, quoting })).find(({ broken }) => !broken) ?? trial;
  };
  const [best] = (options.delimiter === undefined ? delimiters : [])
    .map(tryDelimiter)
    .filter(splits)
    .map((trial) => ({ ...trial, ...agreement(trial.rows) }))
    .sort((a, b) => b.agreeing - a.agreeing || b.width - a.width);
  const { dialect, rows } = best ?? tryDelimiter(options.delimiter ?? "");
  return { ...dialect, spaced: isSpaced(rows) };
}

function tryDialect(window: TextWindow, dialect: Dialect): Trial {
  const copy = { ...window };
  const takeRow = rowParser(dialect);
  const rows: Row[] = [];
  try {
    while (rows.length < headSize && copy.at < copy.text.length) {
      const row = takeRow(copy);
      if (!isBlank(row)) rows.push(row);
    }
    return { dialect, rows, broken: false };
  } catch (error) {
    if (!(error instanceof FileRefusal)) throw error;
    return { dialect, rows, broken: copy.final || copy.at < copy.text.length };
  }
}

/** Whether the delimiter makes a table, rather than turning up in some values of a single column. */
function splits({ rows, dialect }: Trial): boolean {
  const start = rows.findIndex(({ cells }) => cells.length > 1);
  if (start <= 0 || start > maxPreamble) return start === 0;
  const split = rows.slice(start).filter(({ cells }) => cells.length > 1);
  const isDecimal = ({ cells }: Row): boolean => /^-?[\d.]+,\d+$/.test(cells.join(dialect.delimiter));
  if (split.length === 1) return (split[0]?.cells.length ?? 0) > 2 && start === rows.length - 1 && start > 1;
  return split.length >= 0.6 * (rows.length - start) && !split.every(isDecimal);
}

function agreement(rows: Row[]): { width: number; agreeing: number } {
  const widths = rows.map(({ cells }) => cells.length).filter((width) => width > 1);
  const width = commonest(widths) ?? 1;
  return { width, agreeing: widths.filter((each) => each === width).length };
}

function commonest(widths: number[]): number | undefined {
  const groups = [...Map.groupBy(widths, (width) => width)];
  return groups.sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** A space after every delimiter, or columns that are lined up with spaces. */
function isSpaced(rows: Row[]): boolean {
  const { width } = agreement(rows);
  const table = rows.filter(({ cells }) => cells.length === width).slice(0, 10);
  const isSetOff = ({ cells }: Row): boolean => cells.slice(1).some((cell) => cell.startsWith(" "));
  return table.length > 0 && table.every(isSetOff);
}
