/** Gives types to the columns of CSV and JSON files at a crawl, and converts their values in a statement. */
import type { Engine } from "@lakehouse/engine";
import { checked, type Holder, type SourceColumn, strictReading, strictTypes } from "@lakehouse/inference";
import { type Column, quoteName } from "@lakehouse/sql";
import type { Files } from "./files.ts";

const sampledRows = 1000;

export async function withTextTypes(
  engine: Engine,
  files: Files,
  columns: Column[],
  holder: Holder,
  signal: AbortSignal,
): Promise<Column[]> {
  const renamed = columns.map(({ name }, index) => `${quoteName(name)} AS c${index}`);
  // No value is reported, so none needs the number of its line.
  const relation = `(SELECT ${renamed}, 0 AS line FROM ${await files.from(engine, columns, signal)})`;
  const beginnings = columns.map((_, index) => `left(c${index}, 100)`);
  const first = await engine.query(`SELECT ${beginnings} FROM ${relation} LIMIT ${sampledRows}`, {}, signal);
  const sources = columns.map((_, index) => {
    const values = first.map((row) => row[index]).filter((value) => typeof value === "string");
    return sourceColumn(`c${index}`, values);
  });
  const aggregate = async (expressions: string[]) =>
    (await engine.query(`SELECT ${expressions} FROM ${relation}`, {}, signal))[0] ?? [];
  const types = await strictTypes(sources, holder, mostDoubtful(files.delimiters ?? []), aggregate);
  return columns.map(({ name }, index) => ({ name, type: types[index] ?? holder }));
}

/** For a select list. It fails with `changed` on a value that no longer fits the type. */
export function convertedColumn({ name, type }: Column, holder: Holder, changed: string): string {
  return `${checked(sourceColumn(quoteName(name), []), strictReading(type, holder), changed)} AS ${quoteName(name)}`;
}

function sourceColumn(sql: string, samples: string[]): SourceColumn {
  return { header: sql, text: sql, trimmed: sql, kinds: [], samples: samples.map((value) => ({ line: 0, value })) };
}

/** Of several files' delimiters, the one that is the weakest evidence for a decimal point. */
function mostDoubtful(delimiters: string[]): string {
  return delimiters.includes(";") ? ";" : (delimiters.find((delimiter) => delimiter !== ",") ?? ",");
}
