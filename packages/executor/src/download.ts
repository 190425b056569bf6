/** Writes a whole result to a spool file, so that it is known to be complete before its first byte is sent. */
import { open, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { declareVariants, exactOptions, exactValue, variantsAmong } from "@lakehouse/engine/faults";
import type { FileDelivery } from "@lakehouse/proto/internal";
import { FileFormat } from "@lakehouse/proto/v1";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import {
  type Column,
  castForDownload,
  distinctColumns,
  downloadedType,
  quoteName,
  quoteText,
  type Spliced,
} from "@lakehouse/sql";
import type { Transaction } from "./engines.ts";
import { fingerprintFile } from "./file-fingerprint.ts";
import { type Enclosed, positionalNames, queryGuarded } from "./guarded-sql.ts";
import { jsonRow } from "./json-text.ts";
import { writesPostgresBinary } from "./postgres-binary.ts";
import { postgresCells } from "./postgres-text.ts";

export interface Download {
  rowCount: number;
  sizeBytes: number;
  fingerprint: string;
  postgresBinary: boolean;
  /** Reading it to the end, or leaving it early, frees the file. */
  data: AsyncIterable<Uint8Array>;
}

const binaryLayout = { header: "", list: "*", options: "FORMAT postgres_binary" };
const formulaStart = "^\\s*[-=+@]|^[\\t\\r]";
const numeric = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL\(.*\))$/;

export async function download(
  transaction: Transaction,
  sql: Spliced,
  columns: Column[],
  delivery: FileDelivery & { ordered: boolean },
): Promise<Download> {
  const { engine, settings } = transaction;
  const maxBytes = settings.LAKEHOUSE_SPILL_LIMIT;
  const path = join(engine.folder, `${crypto.randomUUID()}.result`);
  const postgresBinary = writesPostgresBinary(columns, delivery);
  const { header, list, options } = postgresBinary ? binaryLayout : layout(columns, delivery);
  const tooLarge = new AbortController();
  const checkSize = async (): Promise<number> => {
    const size = (await stat(path).catch(() => undefined))?.size ?? 0;
    const limit = `The result is larger than the spill limit of ${formatBytes(maxBytes)} (LAKEHOUSE_SPILL_LIMIT).`;
    if (size > maxBytes) tooLarge.abort(new LakehouseError("SPILL_LIMIT", limit));
    return size;
  };
  const watch = setInterval(checkSize, 200);
  try {
    const after = `) AS result(${positionalNames(columns)})) TO ${quoteText(path)} (${options})`;
    const signal = AbortSignal.any([transaction.signal, tooLarge.signal]);
    const copy: Enclosed = [`COPY (SELECT ${list} FROM (`, sql, after];
    const [[rowCount] = []] = await queryGuarded({ ...transaction, signal }, copy);
    const parquet = delivery.format === FileFormat.PARQUET;
    if (parquet) await declareVariants(path, variantsAmong(distinctColumns(columns)));
    const sizeBytes = Buffer.byteLength(header) + (await checkSize());
    tooLarge.signal.throwIfAborted();
    const spooled = { path, sizeBytes, rowCount: Number(rowCount), parquet, columns, ordered: delivery.ordered };
    const fingerprint = postgresBinary ? "" : await fingerprintFile(transaction, spooled);
    const file = await open(path);
    async function* data(): AsyncIterable<Uint8Array> {
      await using _ = file;
      yield Buffer.from(header);
      yield* file.createReadStream({ highWaterMark: 2 ** 19, autoClose: false });
    }
    return { rowCount: Number(rowCount), sizeBytes, fingerprint, postgresBinary, data: data() };
  } finally {
    clearInterval(watch);
    await rm(path, { force: true });
  }
}

function layout(
  columns: Column[],
  { format, spreadsheetSafe, postgresText }: FileDelivery,
): { header: string; list: string; options: string } {
  if (postgresText) return { header: "", list: postgresCells(columns), options: "FORMAT csv, HEADER false" };
  // Objects and Parquet files can't repeat a name.
  const distinct = distinctColumns(columns);
  if (format === FileFormat.JSONL) {
    const names = distinct.map(({ name }) => name);
    return {
      header: "",
      list: jsonRow(columns, names),
      options: "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01'",
    };
  }
  if (format === FileFormat.PARQUET) {
    const stored = distinct.map(({ name, type }) => ({ name, type: downloadedType(type) }));
    const list = distinct.map(({ name, type }, index) => {
      // Other readers search an object's fields by halves, so they must be sorted.
      const value = type === "VARIANT" ? `variant_normalize(c${index})` : castForDownload(`c${index}`, type);
      return `${exactValue(downloadedType(type), value)} AS ${quoteName(name)}`;
    });
    return { header: "", list: list.join(", "), options: `FORMAT parquet, COMPRESSION zstd${exactOptions(stored)}` };
  }
  const header = columns.map(({ name }) =>
    csvCell(spreadsheetSafe && new RegExp(formulaStart).test(name) ? `'${name}` : name),
  );
  // Without a byte-order mark, Excel reads UTF-8 in the machine's own code page.
  const mark = spreadsheetSafe ? "\ufeff" : "";
  const list = columns.map(({ type }, index) =>
    spreadsheetSafe && !numeric.test(type)
      ? `regexp_replace(c${index}::VARCHAR, '${formulaStart}', '''\\0')`
      : `c${index}`,
  );
  return { header: `${mark}${header.join(",")}\n`, list: list.join(", "), options: "FORMAT csv, HEADER false" };
}

/** COPY's options for Parquet that changes no value, once each VARIANT has been cast to text. */
export function exactParquet(columns: Column[]): string {
  return `FORMAT parquet, COMPRESSION zstd${exactOptions(columns.filter(({ type }) => type !== "VARIANT"))}`;
}

function csvCell(text: string): string {
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
