import { findHeader, headSize, isBlank, type Row, refusal, shown } from "@lakehouse/delimited";
import { type CellTable, createCellWriter } from "./cell-file.ts";
import { createGrid } from "./grid.ts";
import type { SplitJob } from "./worker.ts";
import { readSheets, type Sheet } from "./xlsx-workbook.ts";
import { openZip } from "./zip.ts";

export async function splitWorkbook({ path, options, limits, output }: SplitJob, notes: string[]): Promise<CellTable> {
  const sheets = await readSheets(await openZip(path, limits.workbook));
  const sheet = await chooseSheet(sheets, options.sheet);
  const others = sheets.filter((other) => other !== sheet);
  notes.push(`Read the sheet ${shown(sheet.name)}${others.length > 0 ? `, and not ${listed(others)}` : ""}.`);

  const rows = (await sheet.rows()).filter((row) => row.line > (options.skipRows ?? 0) && !isBlank(row));
  const head: Row[] = [];
  for (let next = rows.next(); !next.done; next = rows.next()) if (head.push(next.value) === headSize) break;
  const layout = findHeader(head, options, notes);
  const grid = createGrid(createCellWriter(output, limits), layout, options, notes);
  for (const row of layout.body) grid.add(row);
  for (const row of rows) grid.add(row);
  return grid.finish();
}

/** By default the first visible one that holds a table, since a cover sheet has at most a column of remarks. */
async function chooseSheet(sheets: Sheet[], wanted: string | undefined): Promise<Sheet> {
  async function firstWith(width: number): Promise<Sheet | undefined> {
    for (const sheet of sheets.filter(({ hidden }) => !hidden)) {
      if ((await sheet.rows()).some(({ cells }) => cells.filter(Boolean).length >= width)) return sheet;
    }
  }
  const chosen =
    wanted === undefined
      ? ((await firstWith(2)) ?? (await firstWith(1)))
      : (sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1]);
  if (chosen) return chosen;
  const fault = wanted === undefined ? "no visible sheet with a value" : `no sheet ${shown(wanted)}`;
  throw refusal(`The workbook has ${fault}.`, `Choose with the option sheet among ${listed(sheets)}.`);
}

function listed(sheets: Sheet[]): string {
  return sheets.map(({ name }) => shown(name)).join(", ");
}
