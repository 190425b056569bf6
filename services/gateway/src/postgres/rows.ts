/** Frames the engine's rows as DataRow messages, and hands them out at the client's pace. */
import { dataRow, type WireColumn } from "./backend.ts";
import { toBinary } from "./binary.ts";
import { Fields } from "./frontend.ts";

/** Each chunk is whole messages. */
export type Chunks = AsyncIterable<Buffer> | Buffer[];

export function textRows(rows: (string | null)[][]): Buffer[] {
  return [Buffer.concat(rows.map((row) => dataRow(row.map((cell) => (cell === null ? null : Buffer.from(cell))))))];
}

const [quote, comma, newline, rowType] = Buffer.from('",\nD');

/** DuckDB's CSV, in which only NULL is empty and unquoted. It fails unless that has just `rowCount` rows. */
export async function* csvRows(csv: AsyncIterable<Uint8Array>, width: number, rowCount: number): AsyncIterable<Buffer> {
  let waiting: Uint8Array[] = [];
  let waitingBytes = 0;
  let wantedBytes = 0;
  let rows = 0;
  function frameWaiting(): Buffer {
    const { framed, count, rest } = frame(Buffer.concat(waiting), width);
    // A row of many chunks is looked at again only when it has doubled.
    [waiting, waitingBytes, wantedBytes, rows] = [[rest], rest.length, 2 * rest.length, rows + count];
    return framed;
  }
  for await (const chunk of csv) {
    waiting.push(chunk);
    waitingBytes += chunk.length;
    if (waitingBytes >= wantedBytes) yield frameWaiting();
  }
  const last = frameWaiting();
  if (waitingBytes > 0 || rows !== rowCount) throw new Error(`A result of ${rowCount} rows ended after ${rows}.`);
  yield last;
}

function frame(csv: Buffer, width: number): { framed: Buffer; count: number; rest: Buffer } {
  const size = csv.length;
  // A cell's one separator becomes four bytes, and each row, of at least `width` bytes, gains seven.
  const out = Buffer.allocUnsafe(4 * size + Math.ceil((7 * size) / width) + 11);
  let count = 0;
  let rowFrom = 0;
  let rowAt = 0;
  let cellAt = 7;
  let to = 11;
  let quoted = false;
  let wasQuoted = false;
  for (let from = 0; from < size; from++) {
    const byte = csv[from] as number;
    if (byte === quote) {
      if (!quoted && wasQuoted) out[to++] = byte;
      quoted = !quoted;
      wasQuoted = true;
    } else if (quoted || (byte !== comma && byte !== newline)) out[to++] = byte;
    else {
      out.writeInt32BE(to - cellAt - 4 || (wasQuoted ? 0 : -1), cellAt);
      if (byte === newline) {
        out[rowAt] = rowType as number;
        out.writeInt32BE(to - rowAt - 1, rowAt + 1);
        out.writeUInt16BE(width, rowAt + 5);
        count++;
        rowFrom = from + 1;
        rowAt = to;
        to += 7;
      }
      wasQuoted = false;
      cellAt = to;
      to += 4;
    }
  }
  return { framed: out.subarray(0, rowAt), count, rest: csv.subarray(rowFrom) };
}

const rowEnd = (chunk: Buffer, start: number): number => start + 1 + chunk.readInt32BE(start + 1);

export function withBinary(chunk: Buffer, columns: WireColumn[], binary: boolean[]): Buffer {
  if (!binary.includes(true)) return chunk;
  const rows: Buffer[] = [];
  for (let start = 0; start < chunk.length; start = rowEnd(chunk, start)) {
    const fields = new Fields(chunk.subarray(start + 7));
    const cells = columns.map(({ type }, index) => {
      const cell = fields.value();
      return cell && binary[index] ? toBinary(type, cell.toString()) : cell;
    });
    rows.push(dataRow(cells));
  }
  return Buffer.concat(rows);
}

export class Rows {
  readonly #chunks: AsyncIterator<Buffer> | Iterator<Buffer>;
  #chunk: Buffer = Buffer.alloc(0);
  /** Once the result has failed, it must never seem to have ended. */
  #failure: unknown;

  constructor(chunks: Chunks) {
    this.#chunks = Array.isArray(chunks) ? chunks.values() : chunks[Symbol.asyncIterator]();
  }

  async hasMore(): Promise<boolean> {
    while (this.#chunk.length === 0) {
      if (this.#failure) throw this.#failure;
      const next = await Promise.resolve(this.#chunks.next()).catch((error) => {
        this.#failure = error;
        throw error;
      });
      if (next.done) return false;
      this.#chunk = next.value;
    }
    return true;
  }

  /** Up to `wanted` of the rows that `hasMore` found. */
  take(wanted: number): { chunk: Buffer; count: number } {
    const held = this.#chunk;
    let end = 0;
    let count = 0;
    for (; end < held.length && count < wanted; count++) end = rowEnd(held, end);
    this.#chunk = held.subarray(end);
    return { chunk: held.subarray(0, end), count };
  }

  /** Frees the rest of the result. */
  close(): void {
    Promise.resolve(this.#chunks.return?.()).catch(() => {});
  }
}
