/**
 * COPY FROM STDIN. The rows pass through ingest into a staged file as they come, so a slow client holds no lock and no
 * engine. Then one write inserts them.
 */
import { once } from "node:events";
import { PassThrough } from "node:stream";
import type { Call } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireWritable } from "../../sessions/state.ts";
import * as backend from "../backend.ts";
import type { Connection } from "../connection.ts";
import type { Link } from "../link.ts";
import { protocolViolation, WireError } from "../wire-error.ts";
import { BinaryReader } from "./binary-reader.ts";
import type { Reader } from "./reader.ts";
import type { Copy } from "./statement.ts";
import { TextReader } from "./text-reader.ts";

const maxMessageBytes = 64 * 2 ** 20;
const maxRowBytes = 16 * 2 ** 20;
const batchBytes = 2 ** 16;
const partBytes = 2 ** 20;

const write = { kind: "write", tag: "COPY", counted: true } as const;

/** Gives the number of rows. Only once they have come does the next message show whether it `endsTransaction`. */
export async function copyIn(
  connection: Connection,
  copy: Extract<Copy, { kind: "copyIn" }>,
  sql: string,
  endsTransaction: () => Promise<boolean> | boolean,
): Promise<number> {
  const { link, session, login, backends } = connection;
  const { table, query, options } = copy;
  requireWritable(session.admit(copy));
  const { columns } = await connection.ask("describe", { sql: query, copy: { table } });
  const isBinary = options.format === "binary";
  const reader = isBinary ? new BinaryReader(columns) : new TextReader(options, columns);
  link.write(backend.copyResponse("G", isBinary, columns.length));
  const call = connection.call();
  session.isReceivingRows = true;
  const stagingId = await stage(connection, call, parquetOf(copyData(link, call), reader, columns)).finally(() => {
    session.isReceivingRows = false;
  });
  try {
    const staged = columns.map(({ name }, index) => ({ name, stagedType: reader.rows.columns[index]?.type.name }));
    const asked = { sql, command: write, last: await endsTransaction(), copy: { table, columns: staged, stagingId } };
    return (await connection.ask("write", asked)).rowCount;
  } finally {
    // If this fails, ingest's tidying takes the file.
    const dropping = { ...call, signal: AbortSignal.timeout(5000) };
    await backends.staging.dropRows({ project: login.project, stagingId }, dropping).catch(() => {});
  }
}

async function* copyData(link: Link, { signal }: Call): AsyncIterable<Buffer> {
  for (;;) {
    const { type, body } = await link.read(maxMessageBytes);
    signal?.throwIfAborted();
    if (type === "c") return;
    if (type === "f")
      throw new WireError("57014", `The client gave the COPY up: ${body.toString().slice(0, -1).slice(0, 200)}`);
    if (type === "d") yield body;
    // A client may send these before it knows that its statement is a COPY.
    else if (type !== "S" && type !== "H") throw protocolViolation("Another message came before the COPY had ended.");
  }
}

async function* parquetOf(
  data: AsyncIterable<Buffer>,
  reader: Reader,
  columns: { name: string }[],
): AsyncIterable<Buffer> {
  // One buffer serves throughout: a new one for each batch would keep the garbage collector busy.
  let waiting = Buffer.alloc(2 * batchBytes);
  let waitingBytes = 0;
  let wantedBytes = batchBytes;
  function read(isLast: boolean): void {
    const bytes = waiting.subarray(0, waitingBytes);
    try {
      waitingBytes -= reader.read(bytes, isLast);
      if (waitingBytes > maxRowBytes) throw new WireError("54000", "The row is past the limit of 16 MiB.");
    } catch (error) {
      const column = columns[reader.column];
      if (error instanceof WireError)
        error.message = `Line ${reader.line}${column ? `, column "${column.name}"` : ""}: ${error.message}`;
      throw error;
    }
    waiting.copyWithin(0, bytes.length - waitingBytes, bytes.length);
    // A row of many messages is looked at again only when it has doubled.
    wantedBytes = Math.min(2 * waitingBytes, maxRowBytes) + batchBytes;
  }
  for await (const chunk of data) {
    const size = waitingBytes + chunk.length;
    if (size > waiting.length) waiting = Buffer.concat([waiting], Math.max(size, 2 * wantedBytes));
    waiting.set(chunk, waitingBytes);
    waitingBytes = size;
    if (waitingBytes < wantedBytes) continue;
    read(false);
    yield* reader.rows.take();
  }
  read(true);
  yield* reader.rows.end();
}

/** This loop reads the file, and not the call. A call that failed would leave a read behind, to take the client's next message. */
async function stage(
  { backends, login: { project } }: Connection,
  call: Call,
  file: AsyncIterable<Buffer>,
): Promise<string> {
  const requests = new PassThrough({ objectMode: true, highWaterMark: 4 });
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, call.signal ?? failed.signal]);
  const staged = backends.staging.stageRows(requests, { ...call, signal });
  staged.catch((error) => failed.abort(error));
  try {
    requests.write({ part: { case: "header", value: { project } } });
    for await (const bytes of file) {
      for (let at = 0; at < bytes.length; at += partBytes) {
        const part = { case: "data", value: bytes.subarray(at, at + partBytes) };
        if (!requests.write({ part })) await once(requests, "drain", { signal });
      }
      signal.throwIfAborted();
    }
    requests.end();
    return (await staged).stagingId;
  } catch (error) {
    const cause = failed.signal.aborted ? failed.signal.reason : error;
    // To ingest, a client's bad row is only an upload that was given up.
    const givenUp = new LakehouseError("CANCELLED", "The COPY was given up.");
    failed.abort(givenUp);
    requests.on("error", () => {}).destroy(givenUp);
    throw cause;
  }
}
