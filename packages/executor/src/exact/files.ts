/** Finds the new files that hold stand-ins, and replaces each by one that holds the values themselves. */
import { randomUUID } from "node:crypto";
import { rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { CommitNote, ExactFile } from "@lakehouse/ducklake";
import { declareVariants, fieldIds, fieldsOf, fromStandIns, holdsStandIn, type Kind } from "@lakehouse/engine/faults";
import { type Column, parquetScan, quoteName, quoteText, quoteValue } from "@lakehouse/sql";
import type { Transaction } from "../engines.ts";
import { keyOf } from "../new-files.ts";
import { requireStandIns, standInsOf } from "./tries.ts";

interface Finding {
  file: string;
  columns: Column[];
  kinds: Kind[];
}

/** Gives the part of the commit note from which a trigger corrects DuckLake's records of the replaced files. */
export async function makeFilesExact(
  transaction: Transaction,
  dataFiles: string[],
): Promise<Pick<CommitNote, "tokens" | "exact">> {
  const findings: Finding[] = [];
  for (const alike of await groupByColumns(transaction, dataFiles))
    findings.push(...(await findStandIns(transaction, alike)));
  if (findings.length === 0) return {};

  const kinds = new Set(findings.flatMap((finding) => finding.kinds));
  for (const kind of kinds) requireStandIns(transaction, kind);
  const files: ExactFile[] = [];
  for (const finding of findings) files.push(await replaceFile(transaction, finding));
  const { zero, mark } = standInsOf(transaction);
  return { tokens: kinds.has("token"), exact: { files, zero, mark } };
}

/** An update's files have a column of row ids, and those of upkeep have the columns that their rows were written with. */
export async function groupByColumns({ engine, signal }: Transaction, files: string[]): Promise<string[][]> {
  if (files.length < 2) return files.map((file) => [file]);
  const groups = await engine.query(
    `SELECT list(file_name) FROM (
       SELECT file_name, list((name, duckdb_type, num_children) ORDER BY column_id) AS columns
       FROM parquet_schema(${quoteValue(files)}) GROUP BY file_name
     ) GROUP BY columns`,
    {},
    signal,
  );
  return groups.map(([alike]) => alike as string[]);
}

/** Tokens and variants are looked for even if this try has no stand-ins for them. */
async function findStandIns(transaction: Transaction, files: string[]): Promise<Finding[]> {
  const { engine, signal } = transaction;
  const standIns = standInsOf(transaction);
  const columns = await engine.describe(`FROM ${parquetScan(files)}`, {}, signal);
  const tests = [...new Set<Kind>(["token", "variant", ...standIns.kinds])].flatMap((kind) => {
    const conditions = columns.flatMap(({ type }, at) => holdsStandIn(type, kind, standIns)?.(`#${at + 1}`) ?? []);
    return conditions.length > 0 ? { kind, sql: `bool_or(${conditions.join(" OR ")})` } : [];
  });
  if (tests.length === 0) return [];
  const scan = parquetScan(files, "filename = '_ducklake_file'");
  const results = tests.map(({ sql }) => sql).join(", ");
  const rows = await engine.query(`SELECT _ducklake_file, ${results} FROM ${scan} GROUP BY 1`, {}, signal);
  return rows.flatMap(([file, ...found]) => {
    const kinds = tests.filter((_, index) => found[index]).map(({ kind }) => kind);
    return kinds.length > 0 ? { file: String(file), columns, kinds } : [];
  });
}

/** The new file has another name, because the engine has cached what it read under the old one. */
async function replaceFile(transaction: Transaction, finding: Finding): Promise<ExactFile> {
  const { engine, root } = transaction;
  const key = keyOf(transaction, finding.file);
  const name = `ducklake-${randomUUID()}.parquet`;
  const path = join(engine.folder, name);
  try {
    const footerBytes = await writeExactly(transaction, finding, path);
    await root.putFile(`${dirname(key)}/${name}`, path);
    await root.delete([key]);
    return { replaces: basename(key), name, bytes: (await stat(path)).size, footerBytes };
  } finally {
    await rm(path, { force: true });
  }
}

/** Keeps the rows' order, on which their ids rest. Gives the size of the footer. */
async function writeExactly(
  transaction: Transaction,
  { file, columns, kinds }: Finding,
  path: string,
): Promise<number> {
  const { engine, signal } = transaction;
  const standIns = { ...standInsOf(transaction), kinds };
  const schemaSql = `SELECT name, num_children, field_id FROM parquet_schema(${quoteText(file)})`;
  const fields = fieldsOf(await engine.query(schemaSql, {}, signal));
  const list = columns.map(({ name, type }, index) => {
    const value = `#${index + 1}`;
    return `${fromStandIns(type, standIns)?.(value) ?? value} AS ${quoteName(name)}`;
  });
  const options = [
    "FORMAT parquet, COMPRESSION zstd, GEOPARQUET_VERSION 'NONE'",
    `FIELD_IDS ${fieldIds(fields)}`,
    ...(kinds.includes("zero") ? ["DICTIONARY_SIZE_LIMIT 0"] : []),
  ];
  const rows = `SELECT ${list.join(", ")} FROM ${parquetScan([file])}`;
  await engine.query(`COPY (${rows}) TO ${quoteText(path)} (${options.join(", ")})`, {}, signal);
  const variants = fields.filter((_, index) => columns[index]?.type === "VARIANT");
  return declareVariants(path, variants);
}
