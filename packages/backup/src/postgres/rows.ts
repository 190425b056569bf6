/** Moves rows in and out of Postgres as lines: JSON arrays of each value's text, which Postgres reads back exactly. */
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import type { RowSum, TableColumns } from "../format.ts";

const batchBytes = 2 ** 21;

/** Makes values print the same on every server, and relaxes the timeouts for a long transaction. */
export const transactionSettings = `SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO, YMD';
  SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex';
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '10min'`;

function selectLines({ name, columns }: TableColumns): string {
  const texts = columns.map((column) => `${escapeIdentifier(column.name)}::text COLLATE "C"`);
  return `SELECT to_json(ARRAY[${texts}])::text AS line FROM ${escapeIdentifier(name)}`;
}

export async function sumRows(transaction: Queryable, table: TableColumns): Promise<RowSum> {
  const hash = "('x' || left(encode(sha256(convert_to(line, 'UTF8')), 'hex'), 16))::bit(64)::bigint";
  const text = `SELECT count(*) AS rows, coalesce(sum(${hash}), 0)::text AS checksum FROM (${selectLines(table)}) lines`;
  return (await transaction.query<RowSum>(text))[0] as RowSum;
}

export async function* fetchRows(
  transaction: Queryable,
  table: TableColumns,
  signal: AbortSignal,
): AsyncIterable<string[]> {
  await transaction.query(`DECLARE lines NO SCROLL CURSOR FOR ${selectLines(table)}`);
  for (let more = true; more; ) {
    signal.throwIfAborted();
    const rows = await transaction.query<{ line: string }>("FETCH 250 FROM lines");
    yield rows.map(({ line }) => line);
    more = rows.length === 250;
  }
  await transaction.query("CLOSE lines");
}

export async function insertRows(
  transaction: Queryable,
  schema: string,
  { name, columns }: TableColumns,
  lines: AsyncIterable<string>,
): Promise<void> {
  const insert = `INSERT INTO ${escapeIdentifier(schema)}.${escapeIdentifier(name)}
    (${columns.map((column) => escapeIdentifier(column.name))}) OVERRIDING SYSTEM VALUE
    SELECT ${columns.map(({ type }, index) => `(line ->> ${index})::${type}`)} FROM jsonb_array_elements($1) line`;
  let batch = "";
  async function flush(): Promise<void> {
    await transaction.query(insert, [`[${batch.slice(1)}]`]);
    batch = "";
  }
  for await (const line of lines) {
    batch += `,${line}`;
    if (batch.length > batchBytes) await flush();
  }
  await flush();
}
