/** A workbook's sheets, as rows of text. */
import { posix } from "node:path";
import { refusal } from "@lakehouse/delimited/refusal";
import type { Kind, Row } from "@lakehouse/delimited/row";
import { maxColumns } from "../limits.ts";
import { readStyles, spellNumber } from "./xlsx-numbers.ts";
import { attribute, type Element, element, elements, textOf } from "./xml.ts";
import type { ReadPart } from "./zip.ts";

export interface Sheet {
  name: string;
  hidden: boolean;
  /** Every row that the sheet has, whatever range it claims to use. */
  rows(): Generator<Row>;
}

export function readSheets(read: ReadPart): Sheet[] {
  const path = related(read, "").find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  const workbook = read(path);
  if (!workbook || !element(workbook, "sheets")) {
    throw refusal("The file is a zip archive, but not an .xlsx workbook.", "Unpack it, or save it as .xlsx.");
  }
  const parts = related(read, path);
  const readPart = (wanted: string, usual: string): string =>
    read(parts.find(({ type }) => type === wanted)?.path ?? usual) ?? "";
  const strings = [...elements(readPart("sharedStrings", "xl/sharedStrings.xml"), "si").map(richText)];
  const styles = readStyles(readPart("styles", "xl/styles.xml"));
  const from1904 = ["1", "true"].includes(attribute(element(workbook, "workbookPr"), "date1904") ?? "");

  function readCell(cell: Element, line: number): [string, Kind] {
    const type = attribute(cell, "t") ?? "n";
    if (type === "inlineStr") return [richText(cell), "unknown"];
    const value = element(cell.content, "v")?.content ?? "";
    if (!value && type !== "str" && element(cell.content, "f")) {
      const reason = "The formula has no saved result.";
      throw refusal({ line, column: attribute(cell, "r"), reason }, "Open the workbook in a spreadsheet and save it.");
    }
    if (!value) return ["", "unknown"];
    if (type === "n") return spellNumber(value, styles[Number(attribute(cell, "s") ?? 0)] ?? "number", from1904);
    if (type === "b") return [String(value === "1" || value === "true"), "boolean"];
    const text = type === "s" ? strings[Number(value)] : textOf(value);
    if (text === undefined) throw refusal("The workbook is damaged or cut short.");
    return [type === "d" ? text.replace(/(T00:00:00(\.0+)?)?Z?$/, "") : text, "unknown"];
  }

  function* readRows(xml: string | undefined): Generator<Row> {
    let line = 0;
    for (const row of elements(element(xml, "sheetData")?.content ?? "", "row")) {
      line = Number(attribute(row, "r")) || line + 1;
      const [cells, kinds]: [string[], Kind[]] = [[], []];
      let index = -1;
      for (const cell of elements(row.content, "c")) {
        index = columnIndex(attribute(cell, "r")) ?? index + 1;
        const [text, kind] = readCell(cell, line);
        if (!text) continue;
        if (index >= maxColumns) throw refusal({ line, reason: `The sheet has more than ${maxColumns} columns.` });
        while (cells.length < index) cells.push("");
        [cells[index], kinds[index]] = [text, kind];
      }
      yield { line, cells, kinds };
    }
  }

  return [...elements(workbook, "sheet")].map((sheet) => ({
    name: attribute(sheet, "name") ?? "",
    hidden: (attribute(sheet, "state") ?? "visible") !== "visible",
    rows: () => readRows(read(parts.find(({ id }) => id === attribute(sheet, "id"))?.path ?? "")),
  }));
}

function related(read: ReadPart, path: string): { id?: string; type: string; path: string }[] {
  const folder = posix.dirname(path);
  const xml = read(posix.join(folder, "_rels", `${posix.basename(path)}.rels`)) ?? "";
  return [...elements(xml, "Relationship")].map((relation) => ({
    id: attribute(relation, "Id"),
    type: posix.basename(attribute(relation, "Type") ?? ""),
    path: posix.resolve("/", folder, attribute(relation, "Target") ?? "").slice(1),
  }));
}

/** The text of every run, without the phonetic guides of Japanese text, which come last. */
function richText({ content }: Element): string {
  const [runs = ""] = content.split(/<(?:\w+:)?rPh\b/, 1);
  return [...elements(runs, "t")].map((run) => textOf(run.content)).join("");
}

function columnIndex(reference: string | undefined): number | undefined {
  const letters = /^[A-Z]+/.exec(reference ?? "")?.[0];
  return letters ? [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1 : undefined;
}
