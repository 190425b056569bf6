/** Reads Parquet, and guards against the values that DuckDB would silently change. */
import { join } from "node:path";
import { refusal, shown } from "@lakehouse/delimited";
import { type Engine, hasNanoseconds, nanosecondFields } from "@lakehouse/engine";
import type { SourceColumn } from "@lakehouse/inference";
import { type Column, castForDownload, downloadedType, parquetScan, quoteText } from "@lakehouse/sql";
import { maxColumns, maxNesting } from "./limits.ts";
import { refuseCutColumns, restore, unmarkedCopy } from "./parquet-nanoseconds.ts";
import type { Source } from "./source.ts";

export async function openParquet(
  given: string,
  folder: string,
  engine: Engine,
  signal?: AbortSignal,
): Promise<Source> {
  const notes = ["Read as Parquet."];
  const ask = (sql: string) => engine.query(sql, {}, signal);
  const fieldsWhere = async (condition: string): Promise<string[]> =>
    (await ask(`SELECT name FROM parquet_schema(${quoteText(given)}) WHERE ${condition}`)).flat().map(String);

  const original = await engine.describe(`FROM ${parquetScan(given)}`, {}, signal);
  if (original.length > maxColumns) throw refusal(`The file has more than ${maxColumns} columns.`);
  const [wide] = await fieldsWhere("precision > 38");
  if (wide) throw refusal({ column: wide, reason: "A table can't hold decimals of more than 38 digits." }, "Use text.");
  await checkEncodings(given, engine, signal);
  const legacy = await fieldsWhere("type = 'INT96'");
  const stamps = original.filter(({ type }) => type === "TIMESTAMP").map(({ name }) => name);
  // A file without rows has no paths, and a nested field may have a column's name.
  const paths = await ask(
    `SELECT DISTINCT path_in_schema FROM parquet_metadata(${quoteText(given)}) WHERE type = 'INT96'`,
  );
  const isFlat = [...legacy, ...paths.flat()].every((name) => stamps.includes(String(name)));
  const variants = original.filter(({ type }) => /\bVARIANT\b/.test(type)).map(({ name }) => name);
  if (variants.length > 0) await refuseCutColumns(given, join(folder, "variants"), engine, signal, variants);
  const markedFields = await fieldsWhere(nanosecondFields);
  // Unmarking such a part would take its zone away.
  if (variants.length > 0 && markedFields.includes("typed_value"))
    throw refusal("A VARIANT has a part that is stored in nanoseconds of UTC.", "Write it again in microseconds.");
  const marked = markedFields.length;
  const int96 = isFlat ? legacy.length : 0;
  const path = marked + int96 > 0 ? await unmarkedCopy(given, join(folder, "unmarked"), marked, int96) : given;
  if (!isFlat) await refuseCutColumns(path, join(folder, "checked"), engine, signal);
  const described = await engine.describe(`FROM ${parquetScan(path)}`, {}, signal);
  const names = described.map((_, index) => `c${index}`);
  const relation = `(SELECT file_row_number + 1 AS line, ${names} FROM ${parquetScan(path)} AS file(${names}))`;

  const columns: SourceColumn[] = [];
  for (const [index, { name, type }] of described.entries()) {
    const [sql, meant = type] = [`c${index}`, original[index]?.type];
    const restored = type === meant ? undefined : restore(sql, type);
    const test = restored && hasNanoseconds(sql, type, meant);
    const [finer] = test ? await ask(`SELECT 1 FROM ${relation} WHERE ${test} LIMIT 1`) : [];
    const value = (finer ? restored?.exact : restored?.usual) ?? { sql, type };
    if (type !== meant && (finer || !restored)) {
      notes.push(`Column ${shown(name)} is ${value.type} rather than ${meant}, to keep its nanoseconds.`);
    }
    columns.push(toSourceColumn({ name, type: value.type }, value.sql, notes));
  }
  const [counted] = await ask(`SELECT num_rows FROM parquet_file_metadata(${quoteText(path)})`);
  return { relation, columns, rowCount: Number(counted?.[0]), notes };
}

/** Refuses the codecs and encodings that Parquet allows but DuckDB can't decode, and names the column. */
async function checkEncodings(path: string, engine: Engine, signal: AbortSignal | undefined): Promise<void> {
  const sql = `SELECT path_in_schema, compression FROM parquet_metadata(${quoteText(path)})
    WHERE num_values > 0 AND (compression IN ('LZ4', 'LZO')
      OR contains(encodings, 'BYTE_STREAM_SPLIT') AND type NOT IN ('FLOAT', 'DOUBLE')) LIMIT 1`;
  const [found] = await engine.query(sql, {}, signal);
  if (!found) return;
  const [column, codec] = found.map(String);
  if (codec === "LZ4" || codec === "LZO") {
    const reason = `It is compressed with the legacy codec ${codec}, which can't be read.`;
    throw refusal({ column, reason }, "Write the file again with Snappy, Zstandard, gzip, Brotli or LZ4_RAW.");
  }
  const reason = "It has the encoding BYTE_STREAM_SPLIT, which can be read only for FLOAT and DOUBLE.";
  throw refusal({ column, reason }, "Write the file again without that encoding for this column.");
}

function toSourceColumn({ name, type }: Column, sql: string, notes: string[]): SourceColumn {
  if (depthOf(type) > maxNesting) throw refusal({ column: name, reason: `It is nested more than ${maxNesting} deep.` });
  const stored = downloadedType(type);
  if (!isSameType(type, stored)) {
    notes.push(`Column ${shown(name)} became ${stored}, because a table can't hold ${type}.`);
  }
  const isNested = /^(STRUCT|MAP)\(|\]$/.test(type);
  const text = `CAST(${isNested ? `to_json(${sql})` : sql} AS VARCHAR)`;
  return {
    header: name,
    text,
    trimmed: text,
    kinds: [isNested ? "nested" : stored === "VARCHAR" ? "string" : "number"],
    samples: [],
    typed: { sql: castForDownload(sql, type), type: stored },
  };
}

function isSameType(a: string, b: string): boolean {
  return a.replaceAll('"', "") === b.replaceAll('"', "");
}

function depthOf(type: string): number {
  let depth = 0;
  let deepest = 0;
  for (const [sign] of type.replace(/"[^"]*"/g, "").matchAll(/[()]|(\[\])+/g)) {
    depth += sign === "(" ? 1 : sign === ")" ? -1 : 0;
    deepest = Math.max(deepest, depth + (sign.startsWith("[") ? sign.length / 2 : 0));
  }
  return deepest;
}
