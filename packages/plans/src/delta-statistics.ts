/** A table's fields and a file's statistics, as Delta spells them. Pure. */

import { type DeltaField, deltaField, deltaType } from "@lakehouse/sql";
import { type Kind, kindOf, readValue } from "./delta-values.ts";
import type { ExportedFile } from "./export-keys.ts";

export function deltaFields(columns: Record<"name" | "type" | "comment", string>[]): DeltaField[] {
  return columns.map(({ name, type, comment }) => deltaField(name, deltaType(type), comment));
}

/** It is put together as text, because JavaScript's numbers would round a long or a decimal. */
export function statisticsText({ rowCount, columns }: ExportedFile, fields: DeltaField[]): string {
  const [minValues, maxValues, nullCount]: [string[], string[], string[]] = [[], [], []];
  for (const [index, { name, type }] of fields.entries()) {
    const statistics = columns[index];
    const kind = kindOf(type);
    const key = JSON.stringify(name);
    if (!statistics) continue;
    nullCount.push(`${key}:${statistics.nullCount}`);
    const { bounds } = statistics;
    if (!kind || !bounds || bounds.some((bound) => readValue(kind, bound) === undefined)) continue;
    minValues.push(`${key}:${boundJson(kind, bounds[0])}`);
    maxValues.push(`${key}:${boundJson(kind, bounds[1])}`);
  }
  return `{"numRecords":${rowCount},"minValues":{${minValues}},"maxValues":{${maxValues}},"nullCount":{${nullCount}}}`;
}

function boundJson(kind: Kind, text: string): string {
  switch (kind) {
    case "string":
    case "date":
      return JSON.stringify(text);
    case "timestamp":
      return JSON.stringify(text.replace(" ", "T").replace(/\+00$/, "Z"));
    case "boolean":
      return String(readValue(kind, text) === 1);
    case "float":
      return String(Math.fround(Number(text)));
    default:
      return text.replace(/^(-?)\./, "$10.");
  }
}
