/** Writes small workbooks. */
import { zipSync } from "fflate";

/** A text, a number, a gap, or a cell's own attributes and content. */
export type TestCell = string | number | null | { attributes: string; content: string };

const formats = ["General", "dd/mm/yyyy", "yyyy\\-mm\\-dd\\ hh:mm", "h:mm", "00000", "[h]:mm", "0.0 &quot;days&quot;"];

export function styled(value: number, format: string): TestCell {
  return { attributes: `s="${formats.findIndex((each) => each.startsWith(format)) + 1}"`, content: `<v>${value}</v>` };
}

export function workbook(sheets: Record<string, TestCell[][]>, { from1904 = false } = {}): Buffer {
  const strings: string[] = [];
  const cellXml = (cell: TestCell, reference: string): string => {
    if (cell === null) return "";
    if (typeof cell === "object") return `<c r="${reference}" ${cell.attributes}>${cell.content}</c>`;
    if (typeof cell === "number") return `<c r="${reference}"><v>${cell}</v></c>`;
    return `<c r="${reference}" t="s"><v>${strings.push(cell) - 1}</v></c>`;
  };
  const rowXml = (row: TestCell[], index: number): string =>
    `<row r="${index + 1}">${all(row, (cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${index + 1}`))}</row>`;
  const names = Object.keys(sheets);
  const sheetParts = Object.values(sheets).map((rows, index) => [
    `xl/worksheets/${index}.xml`,
    `<worksheet><dimension ref="A1"/><sheetData>${all(rows, rowXml)}</sheetData></worksheet>`,
  ]);
  return zip({
    ...Object.fromEntries(sheetParts),
    "xl/workbook.xml": `<workbook><workbookPr date1904="${Number(from1904)}"/>
      <sheets>${all(names, (name, index) => `<sheet name="${name}" sheetId="9" r:id="r${index}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>
      ${all(names, (_, index) => `<Relationship Id="r${index}" Target="worksheets/${index}.xml"/>`)}</Relationships>`,
    "xl/sharedStrings.xml": `<sst>${all(strings, (text) => `<si><t>${text}</t></si>`)}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${all(formats, (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`)}</numFmts>
      <cellXfs><xf numFmtId="0"/>${all(formats, (_, index) => `<xf numFmtId="${164 + index}"/>`)}</cellXfs></styleSheet>`,
  });
}

function all<Item>(items: Item[], xml: (item: Item, index: number) => string): string {
  return items.map(xml).join("");
}

export function zip(parts: Record<string, string>): Buffer {
  const files = Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(files)));
}
