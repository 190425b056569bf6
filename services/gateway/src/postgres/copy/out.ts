/** COPY TO STDOUT. Each row is a message of its own, as from Postgres, and some clients rely on that. */
import * as backend from "../backend.ts";
import type { Connection } from "../connection.ts";
import { textRows, withBinary } from "../rows.ts";
import type { Answered } from "../sql-runner.ts";
import { binaryHeader, binaryTrailer, rowEndIn } from "./binary-format.ts";
import type { CopyOptions } from "./options.ts";
import type { Copy } from "./statement.ts";
import { textWriter } from "./text-writer.ts";

const copyData = 0x64;

/** Gives the number of rows. */
export async function copyOut(connection: Connection, { query, options }: Copy): Promise<number> {
  const { link } = connection;
  const isBinary = options.format === "binary";
  const copied = await connection.ask("download", { sql: query, copyFormat: options.format });
  const signal = connection.watch();
  let opening = [backend.copyResponse("H", isBinary, copied.columns.length)];
  for await (const messages of isBinary ? binaryMessages(copied) : textMessages(copied, options)) {
    link.write(...opening, messages);
    opening = [];
    await link.pace();
    signal.throwIfAborted();
  }
  link.write(...opening, backend.copyDone);
  return copied.rowCount;
}

async function* textMessages({ columns, chunks }: Answered, options: CopyOptions): AsyncIterable<Buffer> {
  const names = textRows(options.header ? [columns.map(({ name }) => name)] : []);
  let header = names.map(textWriter({ ...options, forceQuote: [] }, columns));
  let write: ReturnType<typeof textWriter> | undefined;
  for await (const chunk of chunks) {
    write ??= textWriter(options, columns);
    yield* [...header, write(chunk)];
    header = [];
  }
  yield* header;
}

/** The format's header shares a message with the first row, or with the trailer if there is none. */
async function* binaryMessages(copied: Answered): AsyncIterable<Buffer> {
  let header = binaryHeader;
  for await (const messages of copied.isBinary ? framed(copied) : converted(copied)) {
    if (header.length === 0 || messages.length === 0) {
      yield messages;
      continue;
    }
    const end = 1 + messages.readInt32BE(1);
    yield* [backend.copyData(header, messages.subarray(5, end)), messages.subarray(end)];
    header = Buffer.alloc(0);
  }
  yield backend.copyData(header, binaryTrailer);
}

/** A binary DataRow differs from a row of COPY only in the message's type. */
async function* converted({ columns, chunks }: Answered): AsyncIterable<Buffer> {
  const binary = columns.map(() => true);
  for await (const chunk of chunks) {
    const rows = withBinary(chunk, columns, binary);
    for (let at = 0; at < rows.length; at += 1 + rows.readInt32BE(at + 1)) rows[at] = copyData;
    yield rows;
  }
}

/** It fails unless the bytes hold just the rows that were counted. */
async function* framed({ columns, chunks, rowCount }: Answered): AsyncIterable<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  let from = binaryHeader.length;
  let rows = 0;
  for await (const chunk of chunks) {
    // The bytes lie at the end of the buffer, and each row moves down to make room for the heads of the messages.
    const size = rest.length + chunk.length;
    const source = 5 * Math.ceil(size / (2 + 4 * columns.length));
    const out = Buffer.allocUnsafe(source + size);
    const bytes = out.subarray(source);
    bytes.set(rest);
    bytes.set(chunk, rest.length);
    let to = 0;
    for (let end = rowEndIn(bytes, from, columns.length); end > 0; end = rowEndIn(bytes, from, columns.length)) {
      out[to] = copyData;
      out.writeInt32BE(4 + end - from, to + 1);
      out.copyWithin(to + 5, source + from, source + end);
      to += 5 + end - from;
      from = end;
      rows++;
    }
    rest = bytes.subarray(from);
    from = Math.max(from - bytes.length, 0);
    yield out.subarray(0, to);
  }
  if (rows !== rowCount || !rest.equals(binaryTrailer))
    throw new Error(`A result of ${rowCount} rows ended after ${rows}.`);
}
