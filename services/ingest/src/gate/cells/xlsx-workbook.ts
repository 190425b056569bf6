/** A workbook's sheets, as rows of text. */
import { posix } from "node:path";
import { type Kind, type Row, refusal } from "@lakehouse/delimited";
import { maxColumns } from "../limits.ts";
import { readStyles, spellNumber } from "./xlsx-numbers.ts";
import { child, type Element, elements, unescaped } from "./xml.ts";
import { damaged, type ReadPart } from "./zip.ts";

export interface Sheet {
  name: string;
  hidden: boolean;
  /** Every row that the sheet has, whatever range it claims to use. */
  rows(): Promise<Generator<Row>>;
}

export async function readSheets(read: ReadPart): Promise<Sheet[]> {
  const path = (await related(read, "")).find(({ type }) => type === "officeDocument")?.path ?? "xl/workbook.xml";
  // An .xlsb file's workbook part is binary, and is refused below.
  const [workbook] = path.endsWith(".bin") ? [] : elements(await read(path), "workbook");
  const sheets = child(workbook, "sheets")?.children;
  if (!sheets) {
    throw refusal("The file is a zip archive, but not an .xlsx workbook.", "Unpack it, or save it as .xlsx.");
  }
  const parts = await related(read, path);
  const readPart = (wanted: string) => read(parts.find(({ type }) => type === wanted)?.path ?? `xl/${wanted}.xml`);
  const strings = [...elements(await readPart("sharedStrings"), "si").map(richText)];
  const styles = readStyles(await readPart("styles"));
  const from1904 = ["1", "true"].includes(child(workbook, "workbookPr")?.attributes.date1904 ?? "");

  function readCell(cell: Element, line: number): [string, Kind] {
    const { t: type = "n", s: style = 0, r: column } = cell.attributes;
    if (type === "inlineStr") return [richText(cell), "unknown"];
    const value = child(cell, "v")?.text;
    if (!value && type !== "str" && child(cell, "f")) {
      const reason = "The formula has no saved result.";
      throw refusal({ line, column, reason }, "Open the workbook in a spreadsheet and save it.");
    }
    if (!value) return ["", "unknown"];
    if (type === "n") return spellNumber(value, styles[Number(style)] ?? "number", from1904);
    if (type === "b") return [String(value === "1" || value === "true"), "boolean"];
    const text = type === "s" ? strings[Number(value)] : unescaped(value);
    if (text === undefined) throw damaged();
    return [type === "d" ? text.replace(/(T00:00:00(\.0+)?)?Z?$/, "") : text, "unknown"];
  }

  function* readRows(xml: string): Generator<Row> {
    let line = 0;
    for (const row of elements(xml, "row")) {
      line = Number(row.attributes.r) || line + 1;
      const cells: string[] = [];
      const kinds: Kind[] = [];
      let index = -1;
      for (const cell of row.children) {
        index = columnIndex(cell.attributes.r) ?? index + 1;
        const [text, kind] = readCell(cell, line);
        if (!text) continue;
        if (index >= maxColumns) throw refusal({ line, reason: `The sheet has more than ${maxColumns} columns.` });
        while (cells.length < index) cells.push("");
        cells[index] = text;
        kinds[index] = kind;
      }
      yield { line, cells, kinds };
    }
  }

  return sheets.map(({ attributes }) => {
    const [, id] = Object.entries(attributes).find(([name]) => name.endsWith(":id")) ?? [];
    return {
      name: unescaped(attributes.name ?? ""),
      hidden: (attributes.state ?? "visible") !== "visible",
      rows: () => read(parts.find((part) => part.id === id)?.path ?? "").then(readRows),
    };
  });
}

async function related(read: ReadPart, path: string): Promise<{ id?: string; type: string; path: string }[]> {
  const folder = posix.dirname(path);
  const xml = await read(posix.join(folder, "_rels", `${posix.basename(path)}.rels`));
  return [...elements(xml, "Relationship")].map(({ attributes: { Id, Type = "", Target = "" } }) => ({
    id: Id,
    type: posix.basename(Type),
    path: posix.resolve("/", folder, Target).slice(1),
  }));
}

/** The text of every run, without the phonetic guides of Japanese text. */
function richText({ name, text, children }: Element): string {
  if (name === "rPh") return "";
  return name === "t" ? unescaped(text) : children.map(richText).join("");
}

function columnIndex(reference: string | undefined): number | undefined {
  const letters = /^[A-Z]+/.exec(reference ?? "")?.[0];
  return letters ? [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1 : undefined;
}
