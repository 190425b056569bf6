/** COPY TO STDOUT. Each row is a message of its own, as from Postgres, and some clients rely on that. */
import * as backend from "../backend.ts";
import type { Connection } from "../connection.ts";
import { textRows, withBinary } from "../rows.ts";
import type { Answered } from "../sql-runner.ts";
import { binaryHeader, binaryTrailer, rowEndIn } from "./binary-format.ts";
import type { CopyOptions } from "./options.ts";
import type { Copy } from "./statement.ts";
import { textWriter } from "./text-writer.ts";
import { viewOf } from "./views.ts";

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
    await link.release();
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

/** It fails unless the bytes hold just the rows that were counted. Each buffer that it gives is overwritten by the next. */
async function* framed({ columns, chunks, rowCount }: Answered): AsyncIterable<Buffer> {
  let room = Buffer.alloc(0);
  let rest = room;
  let skipped = binaryHeader.length;
  let rows = 0;
  for await (const chunk of chunks) {
    const size = rest.length + chunk.length;
    const start = 5 * Math.ceil(size / (2 + 4 * columns.length));
    if (room.length < start + size) room = Buffer.allocUnsafe(2 * (start + size));
    const out = room.subarray(0, start + size);
    out.set(rest, start);
    out.set(chunk, start + rest.length);
    const { count, from, to } = frameRows(viewOf(out), start + skipped, columns.length);
    rows += count;
    rest = out.subarray(from);
    skipped = Math.max(from - out.length, 0);
    yield out.subarray(0, to);
  }
  if (rows !== rowCount || !rest.equals(binaryTrailer))
    throw new Error(`A result of ${rowCount} rows ended after ${rows}.`);
}

/**
 * Moves each whole row from `start` on to the front, after the head of its message, for which there must be room.
 * The messages then end at `to`, and what is left begins at `from`.
 */
function frameRows(view: DataView, start: number, width: number): { count: number; from: number; to: number } {
  const size = view.byteLength;
  let count = 0;
  let from = start;
  let to = 0;
  for (let end = rowEndIn(view, from, size, width); end > 0; end = rowEndIn(view, from, size, width)) {
    view.setUint8(to, copyData);
    view.setInt32(to + 1, 4 + end - from);
    to += 5;
    // For rows of a usual size, these loops beat a call of `copyWithin`.
    for (; from + 4 <= end; from += 4, to += 4) view.setInt32(to, view.getInt32(from, true), true);
    for (; from < end; from++, to++) view.setUint8(to, view.getUint8(from));
    count++;
  }
  return { count, from, to };
}
