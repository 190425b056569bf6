/** Runs a read, and encodes its result in the form that the client asked for. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { type OutcomeSchema, type Read, RowEncoding } from "@lakehouse/proto/internal";
import type { Column, Spliced } from "@lakehouse/sql";
import type { LRUCache } from "lru-cache";
import { type Cures, cured, findCures } from "./cures.ts";
import { download } from "./download.ts";
import type { Transaction } from "./engines.ts";
import { explain } from "./explain.ts";
import { describeGuarded, positionalNames, runGuarded } from "./guarded-sql.ts";
import { jsonRow } from "./json-text.ts";
import { postgresCells } from "./postgres-text.ts";

export interface Result {
  outcome: MessageInitShape<typeof OutcomeSchema>;
  data: AsyncIterable<Uint8Array> | Uint8Array[];
}

/** Rows past this size are cut off like rows past the count. A download has no such limit. */
const maxRowsBytes = 64 * 2 ** 20;

/** What the engine reports when it binds a read: its result's columns, and the cures that it needs. */
export interface Bound {
  columns: Column[];
  cures: Cures;
}

/** `known` has what was learnt of earlier reads, which saves binding a statement again. */
export const runRead: typeof encodedRead = (transaction, ...rest) =>
  transaction.inZone(() => encodedRead(transaction, ...rest));

async function encodedRead(
  transaction: Transaction,
  read: Read,
  query: Spliced,
  known?: LRUCache<string, Bound>,
): Promise<Result> {
  const { engine, parameters, signal } = transaction;
  const { ordered } = read;
  const form = read.delivery?.form;
  if (!form?.case) throw new Error("The plan's read is incomplete.");
  const written = read.explain ? await explain(transaction, await cured(transaction, query), read.explain) : query;
  const bound = known?.get(read.columnsKey) ?? {
    columns: await describeGuarded(transaction, written),
    cures: await findCures(transaction, written),
  };
  if (read.columnsKey) known?.set(read.columnsKey, bound);
  const { columns, cures } = bound;
  const outcome = { columns, snapshotId: BigInt(transaction.snapshotId) };

  if (form.case === "columns") return { outcome, data: [] };
  const sql = await cured(transaction, written, cures);
  if (form.case === "file") {
    const delivery = { ...form.value, ordered };
    const { rowCount, sizeBytes, data, ...rest } = await download(transaction, sql, columns, delivery);
    return { outcome: { ...outcome, ...rest, rowCount: BigInt(rowCount), sizeBytes: BigInt(sizeBytes) }, data };
  }
  const { maxRows } = form.value;
  const encoding = form.value.encoding === RowEncoding.PROTOBUF ? "protobuf" : "json";
  const row =
    form.value.encoding === RowEncoding.POSTGRES_TEXT ? `json_array(${postgresCells(columns)})` : jsonRow(columns);
  const after = `) AS result(${positionalNames(columns)}) LIMIT ${maxRows + 1}`;
  const { data, rowCount, truncated, fingerprint } = await runGuarded([`SELECT ${row} FROM (`, sql, after], (text) =>
    engine.ask("rows", { sql: text, parameters, encoding, maxRows, maxBytes: maxRowsBytes, ordered }, signal),
  );
  return {
    outcome: { ...outcome, rowCount: BigInt(rowCount), truncated, sizeBytes: BigInt(data.length), fingerprint },
    data: [data],
  };
}
