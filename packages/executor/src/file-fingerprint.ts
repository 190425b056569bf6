/** The fingerprint of a result that was spooled to a file. */

import { type Column, parquetScan } from "@lakehouse/sql";
import type { Transaction } from "./engines.ts";
import { positionalNames } from "./guarded-sql.ts";

export interface Spooled {
  path: string;
  sizeBytes: number;
  rowCount: number;
  parquet: boolean;
  columns: Column[];
  ordered: boolean;
}

/** A larger file has none, since its first byte would wait for all of it to be read again. */
const maxBytes = 64 * 2 ** 20;
const maxParquetRows = 10_000;

export async function fingerprintFile({ engine, signal }: Transaction, file: Spooled): Promise<string> {
  const { path, ordered } = file;
  if (file.sizeBytes > maxBytes || (file.parquet && file.rowCount > maxParquetRows)) return "";
  if (!file.parquet) return engine.ask("fingerprintLines", { path, ordered }, signal);

  // The same rows can be laid out in Parquet in many ways, so they are read back.
  const names = positionalNames(file.columns);
  const sum = (hash: string) => `printf('%016x', (coalesce(sum(${hash}), 0) % (1::HUGEINT << 64))::UBIGINT)`;
  const rows = `SELECT hash(${names}) AS digest${ordered ? ", row_number() OVER () AS place" : ""}
    FROM ${parquetScan(path)} AS result(${names})`;
  const sums = ordered ? [sum("hash(digest)"), sum("hash(xor(digest, hash(place)))")] : [sum("hash(digest)")];
  const [parts = []] = await engine.query(`SELECT ${sums} FROM (${rows})`, {}, signal);
  return parts.join("-");
}
