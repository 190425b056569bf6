/**
 * Writes the rows of a COPY as Parquet, a group at a time. The gateway runs no engine, and this is the form that an engine
 * reads fastest. Compressing it costs less than sending, signing and storing the bytes that it saves.
 * The numbers are the ids and values of `parquet.thrift`. Pure.
 */
import { constants, zstdCompressSync } from "node:zlib";
import { deltasOf } from "./parquet-deltas.ts";
import { encoded, type Thrift, varint } from "./thrift.ts";
import { viewOf } from "./views.ts";

/** How a column is staged. */
export interface Staged {
  /** The Postgres type that its values have. */
  name: string;
  physical: number;
  /** Further fields of its element in the schema. */
  annotation?: Record<number, Thrift>;
}

const [int32, int64, float, double, byteArray] = [1, 2, 4, 5, 6];
const micros = (inUtc: boolean) => ({ 10: { 8: { 1: inUtc, 2: { 2: {} } } } });

export const staged = {
  text: { name: "text", physical: byteArray, annotation: { 6: 0 } },
  int2: { name: "int2", physical: int32 },
  int4: { name: "int4", physical: int32 },
  int8: { name: "int8", physical: int64 },
  float4: { name: "float4", physical: float },
  float8: { name: "float8", physical: double },
  date: { name: "date", physical: int32, annotation: { 6: 6 } },
  timestamp: { name: "timestamp", physical: int64, annotation: micros(false) },
  timestamptz: { name: "timestamptz", physical: int64, annotation: micros(true) },
} satisfies Record<string, Staged>;

/** For up to 18 digits. */
export function stagedDecimal(precision: number, scale: number): Staged {
  return { name: "numeric", physical: int64, annotation: { 6: 5, 7: scale, 8: precision } };
}

const magic = Buffer.from("PAR1");
const [plain, runLengths, deltas] = [0, 3, 5];
const [optional, dataPageV2, zstd] = [1, 3, 6];
const compression = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: 2 ** 17 };
const groupRows = 2 ** 16;
const groupBytes = 4 * 2 ** 20;

/** One column of the group that is being filled. A row that it gets no value for has NULL. */
export class Values {
  readonly name: string;
  readonly type: Staged;
  readonly encoding: number;
  #bytes = new Uint8Array(2 ** 10);
  view = viewOf(this.#bytes);
  size = 0;
  #count = 0;
  readonly #present = new Uint8Array(groupRows / 8);

  constructor(name: string, type: Staged) {
    this.name = name;
    this.type = type;
    this.encoding = type.physical === int32 || type.physical === int64 ? deltas : plain;
  }

  /** Makes room for a row's value, and gives its place in `view`, which may be a new one by then. */
  add(row: number, length: number): number {
    const at = this.size;
    this.size += length;
    if (this.size > this.#bytes.length) this.#resize(2 * this.size, at);
    this.#present[row >> 3] = (this.#present[row >> 3] as number) | (1 << (row & 7));
    this.#count++;
    return at;
  }

  /** As `add`, for text of this many bytes. */
  addText(row: number, length: number): number {
    const at = this.add(row, 4 + length);
    this.view.setInt32(at, length, true);
    return at + 4;
  }

  #resize(capacity: number, kept: number): void {
    const bytes = new Uint8Array(capacity);
    bytes.set(this.#bytes.subarray(0, kept));
    this.#bytes = bytes;
    this.view = viewOf(bytes);
  }

  /** Empties it into a page. `plainSize` is what the page would take uncompressed. */
  takePage(rows: number): { page: Buffer; plainSize: number } {
    const present = this.#present.subarray(0, Math.ceil(rows / 8));
    const levels = Buffer.concat([Buffer.from(varint(2 * present.length + 1)), present]);
    const filled = this.#bytes.subarray(0, this.size);
    const bytes = this.encoding === plain ? filled : deltasOf(filled, this.type.physical === int32 ? 4 : 8);
    const values = zstdCompressSync(bytes, compression);
    const header = encoded({
      1: dataPageV2,
      2: levels.length + bytes.length,
      3: levels.length + values.length,
      8: { 1: rows, 2: rows - this.#count, 3: rows, 4: this.encoding, 5: levels.length, 6: 0 },
    });
    const plainSize = header.length + levels.length + bytes.length;
    present.fill(0);
    // Keeping each column's largest buffer would let a wide table take far more than a group.
    if (this.#bytes.length > 4 * this.size + 2 ** 10) this.#resize(2 ** 10, 0);
    this.size = 0;
    this.#count = 0;
    return { page: Buffer.concat([Buffer.from(header), levels, values]), plainSize };
  }
}

/**
 * Its columns are `c0`, `c1` and so on, and `extra_lines`. That says by how much a row's line in the client's data is past
 * its number in the file, and is NULL where they are the same.
 */
export class ParquetRows {
  readonly columns: Values[];
  /** The row that is being filled, within its group. */
  row = 0;
  readonly #extraLines = new Values("extra_lines", staged.int4);
  readonly #groups: Thrift[] = [];
  readonly #ready: Buffer[] = [magic];
  #written = magic.length;
  #rows = 0;
  #bytes = 0;

  constructor(types: Staged[]) {
    this.columns = types.map((type, index) => new Values(`c${index}`, type));
  }

  /** `bytes` is about what the row takes. */
  endRow(line: number, bytes: number): void {
    const extra = line - (this.#rows + this.row + 1);
    if (extra > 0) {
      const at = this.#extraLines.add(this.row, 4);
      this.#extraLines.view.setInt32(at, extra, true);
    }
    this.row++;
    this.#bytes += bytes;
    if (this.row === groupRows || this.#bytes >= groupBytes) this.#endGroup();
  }

  /** The parts of the file that have become ready. */
  take(): Buffer[] {
    return this.#ready.splice(0);
  }

  /** The rest of the file. */
  end(): Buffer[] {
    if (this.row > 0) this.#endGroup();
    const fields = [...this.columns, this.#extraLines].map(
      ({ name, type }): Thrift => ({ 1: type.physical, 3: optional, 4: name, ...type.annotation }),
    );
    const schema = [{ 4: "rows", 5: fields.length }, ...fields];
    const footer = Buffer.from(encoded({ 1: 1, 2: schema, 3: BigInt(this.#rows), 4: this.#groups }));
    const length = Buffer.alloc(4);
    length.writeInt32LE(footer.length);
    return [...this.take(), footer, length, magic];
  }

  #endGroup(): void {
    const start = this.#written;
    const rows = BigInt(this.row);
    const chunks = [...this.columns, this.#extraLines].map((values): Thrift => {
      const { page, plainSize } = values.takePage(this.row);
      const at = BigInt(this.#written);
      this.#ready.push(page);
      this.#written += page.length;
      const place = { 5: rows, 6: BigInt(plainSize), 7: BigInt(page.length), 9: at };
      return {
        2: at,
        3: { 1: values.type.physical, 2: [values.encoding, runLengths], 3: [values.name], 4: zstd, ...place },
      };
    });
    this.#groups.push({ 1: chunks, 2: BigInt(this.#written - start), 3: rows });
    this.#rows += this.row;
    this.row = 0;
    this.#bytes = 0;
  }
}
