/** Reads JSON records: in a list, one after another, or in a list under one key. Each key is a column. */

import { type Kind, refusal, shown, type TextWindow } from "@lakehouse/delimited";
import { type CellColumn, type CellTable, createCellWriter } from "./cell-file.ts";
import { accept, type JsonValue, peek, printJson, takeItems, takeKey, takeValue, unexpected } from "./json-parser.ts";
import { extendShape, type Shape, typeOfShape } from "./json-shape.ts";
import type { SplitJob } from "./worker.ts";

/** A CSV header may start with a bracket too, as in `[id],[name]`. The file's extension decides only unclear cases. */
export function looksLikeJson(text: string, fileName: string): boolean {
  const head = text.slice(0, 4096);
  if (/^\s*(\{\s*["}]|\[\s*([[{"\]]|[-\d.]+\s*,))/.test(head)) return true;
  if (hasLateRecord(head)) return true;
  return /\.(nd)?jsonl?(\.gz)?$/i.test(fileName) && /^\s*([[{/#`]|[^,;\t|]*$)/.test(head);
}

/** Whether JSON records follow comments or a title. A lone word or a delimited line there is a CSV header instead. */
function hasLateRecord(head: string): boolean {
  const start = head.search(/^\s*(\[\s*)?\{\s*"[^"\r\n]+"\s*:/m);
  const above = head.slice(0, Math.max(0, start)).trim();
  const isComment = /^(\/[/*]|#|--|```)/.test(above);
  return isComment ? !/\t|^#\w*[,;|]/.test(above) : /^[^,;|\t"]+\s[^,;|\t"]+$/.test(above);
}

export function splitJson(window: TextWindow, job: SplitJob, notes: string[]): CellTable {
  const writer = createCellWriter(job.output, job.limits);
  const fields = new Map<string, { index: number; column: CellColumn; shape: Shape }>();
  notes.unshift("Read as JSON.");

  function takeRecord(): void {
    window.fill();
    peek(window);
    const { line } = window;
    const record = takeValue(window);
    if (!(record instanceof Map)) {
      throw refusal({ line, value: printJson(record), reason: "is not a record." }, "Each row must be a JSON object.");
    }
    const cells: (string | undefined)[] = [];
    const kinds: Kind[] = [];
    for (const [key, value] of record) {
      const field = fields.get(key) ?? { index: fields.size, column: writer.addColumn(key), shape: undefined };
      fields.set(key, field);
      if (value === null) continue;
      const kind = kindOf(value);
      field.column.kinds.add(kind);
      if (kind === "nested") field.shape = extendShape(field.shape, value);
      kinds[field.index] = kind;
      cells[field.index] = typeof value === "string" ? value : printJson(value);
    }
    writer.write(line, cells, kinds);
  }

  if (!"[{".includes(peek(window) ?? "")) {
    const value = window.text.slice(window.at, window.at + 100).split(/[\r\n]/)[0];
    throw refusal(
      { line: window.line, value, reason: "is not a JSON record." },
      "JSON has no comments or titles, so remove the line. If the file is not JSON, give the option format as csv.",
    );
  }
  const key = job.options.records ?? findWrapper({ ...window }, job, notes);
  for (; peek(window); window.fill()) {
    if (key !== undefined) takeWrapped(window, key, takeRecord);
    else if (accept(window, "[")) takeItems(window, "]", takeRecord);
    else takeRecord();
    accept(window, ",");
  }
  if (fields.size === 0) throw refusal("The file has no records, or only empty ones.");
  for (const { column, shape } of fields.values()) {
    if (column.kinds.has("nested") && column.kinds.size === 1) column.nestedType = typeOfShape(shape);
  }
  return writer.finish();
}

function kindOf(value: JsonValue): Kind {
  if (typeof value === "object") return value && "digits" in value ? "number" : "nested";
  return typeof value === "string" ? "string" : "boolean";
}

/** If the document's only key holds a list of records, returns that key. */
function findWrapper(window: TextWindow, { options, fileName }: SplitJob, notes: string[]): string | undefined {
  if (options.format === "jsonl" || /\.(jsonl|ndjson)(\.gz)?$/i.test(fileName) || peek(window) !== "{")
    return undefined;
  const document = takeValue(window) as Map<string, JsonValue>;
  const [key] = [...document].find(([, value]) => Array.isArray(value) && value[0] instanceof Map) ?? [];
  if (key === undefined || peek(window)) return undefined;
  if (document.size === 1) {
    notes.push(`Read the records under ${shown(key)}.`);
    return key;
  }
  notes.push(
    `The file is one object, so one row. For a row for each item of its list, give the option records as ${shown(key)}.`,
  );
  return undefined;
}

function takeWrapped(window: TextWindow, key: string, takeRecord: () => void): void {
  const { line } = window;
  let found = false;
  if (!accept(window, "{")) throw unexpected(window, `an object with the key ${shown(key)}`);
  takeItems(window, "}", () => {
    window.fill();
    if (takeKey(window) !== key || !accept(window, "[")) return void takeValue(window);
    takeItems(window, "]", takeRecord);
    found = true;
  });
  if (!found) throw refusal({ line, reason: `The object has no list under ${shown(key)}.` });
}
