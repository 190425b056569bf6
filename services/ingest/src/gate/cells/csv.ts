import {
  counted,
  type Dialect,
  detectDialect,
  findHeader,
  headSize,
  isBlank,
  type Row,
  refusal,
  rowParser,
  shown,
  type TextWindow,
  takeDeclaredDelimiter,
  takeLines,
} from "@lakehouse/delimited";
import { type CellTable, createCellWriter } from "./cell-file.ts";
import { plainRowPattern, takePlainRow } from "./csv-plain-rows.ts";
import { createGrid } from "./grid.ts";
import type { SplitJob } from "./worker.ts";

export function splitCsv(window: TextWindow, { options, limits, output }: SplitJob, notes: string[]): CellTable {
  if (isBinary(window.text.slice(0, 4096))) {
    throw refusal("The file is not text, a workbook or Parquet.", "If it is text, give the option encoding.");
  }
  const declared = options.skipRows ? undefined : takeDeclaredDelimiter(window);
  for (; window.line <= (options.skipRows ?? 0) && window.at < window.text.length; window.fill()) {
    takeLines(window, /[^\r\n]*(\r\n?|\n)?/y);
  }
  const dialect = detectDialect(window, { ...options, delimiter: options.delimiter ?? declared });
  notes.unshift(describe(dialect));
  const parseRow = rowParser(dialect);
  let blanks = 0;
  const takeRow = (): Row[] => {
    const row = parseRow(window);
    if (isBlank(row)) blanks++;
    return isBlank(row) ? [] : [row];
  };
  const hasMore = (): boolean => {
    window.fill();
    return window.at < window.text.length;
  };

  const head: Row[] = [];
  while (head.length < headSize && hasMore()) head.push(...takeRow());
  const layout = findHeader(head, options, notes);
  const writer = createCellWriter(output, limits, dialect.delimiter);
  const grid = createGrid(writer, layout, options, notes);
  for (const row of layout.body) grid.add(row);

  const plain = plainRowPattern(dialect, layout.headers);
  while (hasMore()) {
    const { line, at, text } = window;
    // The last rows always go through the parser, because the grid checks them for a footer.
    const row = text.length - at > 2 ** 16 && !options.skipFooter ? takePlainRow(window, plain) : undefined;
    if (row === undefined) takeRow().forEach(grid.add);
    else grid.copy(line, row);
  }
  if (blanks > 0) notes.push(`Skipped ${counted(blanks, "blank row")}.`);
  return grid.finish();
}

function isBinary(head: string): boolean {
  const controls = [...head].filter((character) => character < " " && !"\t\n\r\0\x01\x1b\x1f".includes(character));
  return controls.length > 2 + head.length / 50;
}

function describe({ delimiter, quoting, spaced }: Dialect): string {
  const traits = [
    delimiter ? `the delimiter ${shown(delimiter)}` : "one column",
    spaced && "spaces around values",
    { doubled: "", backslash: "quotes escaped by backslashes", none: "quotes as ordinary characters" }[quoting],
  ];
  return `Read as CSV with ${traits.filter(Boolean).join(" and ")}.`;
}
