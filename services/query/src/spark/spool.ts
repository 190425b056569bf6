/** Keeps Spark's result in a file, from which an engine encodes it like the result of any other statement. */
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteText } from "@lakehouse/sql";
import { type Field, RecordBatchReader } from "apache-arrow";
import { nameOf, struct } from "./arrow-values.ts";

/** Gives the query that reads the rows back, in order, from wherever the file then is. */
export async function spool(
  streams: AsyncIterable<Uint8Array>,
  path: string,
  maxBytes: number,
): Promise<(path: string) => string> {
  let fields: Field[] = [];
  let size = 0;
  let longest = 0;
  async function* lines(): AsyncIterable<Buffer> {
    for await (const stream of streams) {
      const reader = RecordBatchReader.from(stream).open();
      fields = reader.schema.fields;
      const row = struct(fields);
      for (const { data } of reader) {
        const rows = Array.from({ length: data.length }, (_, index) => `${JSON.stringify(row.write(data, index))}\n`);
        const bytes = Buffer.from(rows.join(""));
        longest = Math.max(longest, bytes.length);
        size += bytes.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        yield bytes;
      }
    }
  }
  await pipeline(lines, createWriteStream(path, { mode: 0o600 }));
  if (fields.length === 0) throw new LakehouseError("INVALID_STATEMENT", "The result has no columns.");

  const { members } = struct(fields);
  const list = members.map(({ restore }, at) => `${restore(`c${at}`)} AS ${nameOf(fields[at])}`);
  const columns = members.map(({ carried }, at) => `c${at}: ${quoteText(carried)}`);
  const options = `format = 'newline_delimited', columns = {${columns}}, hive_partitioning = false,
    maximum_object_size = ${Math.max(longest, 2 ** 20)}`;
  return (moved) => `SELECT ${list.join(", ")} FROM read_json(${quoteText(moved)}, ${options})`;
}

function tooLarge(maxBytes: number): LakehouseError {
  const limit = `${formatBytes(maxBytes)} (LAKEHOUSE_SPILL_LIMIT)`;
  return new LakehouseError("SPILL_LIMIT", `The result is larger than the spill limit of ${limit}.`);
}
