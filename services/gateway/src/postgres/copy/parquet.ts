/**
 * Writes the rows of a COPY as plain Parquet, a group at a time. The gateway runs no engine, and this is the form that an
 * engine reads fastest. The numbers are the ids and values of `parquet.thrift`. Pure.
 */
import { encoded, type Thrift, varint } from "./thrift.ts";

const micros = (inUtc: boolean): Thrift => ({ 8: { 1: inUtc, 2: { 2: {} } } });

/** By the names of Postgres's types. */
const types = {
  text: { physical: 6, converted: 0 },
  int2: { physical: 1 },
  int4: { physical: 1 },
  int8: { physical: 2 },
  float4: { physical: 4 },
  float8: { physical: 5 },
  date: { physical: 1, converted: 6 },
  timestamp: { physical: 2, logical: micros(false) },
  timestamptz: { physical: 2, logical: micros(true) },
};

export type StagedType = keyof typeof types;

const magic = Buffer.from("PAR1");
const [optional, plain, runLengths] = [1, 0, 3];
const groupRows = 2 ** 16;
const groupBytes = 4 * 2 ** 20;

/** One column of the group that is being filled. A row that it gets no value for has NULL. */
export class Values {
  readonly name: string;
  readonly type: StagedType;
  bytes: Buffer = Buffer.allocUnsafe(2 ** 10);
  size = 0;
  readonly #present = Buffer.alloc(groupRows / 8);

  constructor(name: string, type: StagedType) {
    this.name = name;
    this.type = type;
  }

  /** Makes room for a row's value, and gives its place in `bytes`, which may be a new buffer by then. */
  add(row: number, length: number): number {
    const at = this.size;
    this.size += length;
    if (this.size > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * this.size);
    this.#present[row >> 3] = (this.#present[row >> 3] as number) | (1 << (row & 7));
    return at;
  }

  /** As `add`, for text of this many bytes. */
  addText(row: number, length: number): number {
    const at = this.add(row, 4 + length);
    return this.bytes.writeInt32LE(length, at);
  }

  /** Empties it into a page. */
  takePage(rows: number): Buffer {
    const present = this.#present.subarray(0, Math.ceil(rows / 8));
    const levels = Buffer.concat([Buffer.alloc(4), Buffer.from(varint(2 * present.length + 1)), present]);
    levels.writeInt32LE(levels.length - 4);
    const size = levels.length + this.size;
    const header = { 1: 0, 2: size, 3: size, 5: { 1: rows, 2: plain, 3: runLengths, 4: runLengths } };
    const page = Buffer.concat([Buffer.from(encoded(header)), levels, this.bytes.subarray(0, this.size)]);
    present.fill(0);
    // Keeping each column's largest buffer would let a wide table take far more than a group.
    if (this.bytes.length > 4 * this.size + 2 ** 10) this.bytes = Buffer.allocUnsafe(2 ** 10);
    this.size = 0;
    return page;
  }
}

/** Its columns are `c0`, `c1` and so on, and `line`, which says where in the client's data each row came. */
export class ParquetRows {
  readonly columns: Values[];
  /** The row that is being filled, within its group. */
  row = 0;
  readonly #lines = new Values("line", "int4");
  readonly #groups: Thrift[] = [];
  readonly #ready: Buffer[] = [magic];
  #written = magic.length;
  #rows = 0;
  #bytes = 0;

  constructor(staged: StagedType[]) {
    this.columns = staged.map((type, index) => new Values(`c${index}`, type));
  }

  /** `bytes` is about what the row takes. */
  endRow(line: number, bytes: number): void {
    const at = this.#lines.add(this.row++, 4);
    this.#lines.bytes.writeInt32LE(line, at);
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
    const fields = [...this.columns, this.#lines].map(({ name, type }): Thrift => {
      const { physical, converted, logical }: { physical: number; converted?: number; logical?: Thrift } = types[type];
      return { 1: physical, 3: optional, 4: name, 6: converted, 10: logical };
    });
    const schema = [{ 4: "rows", 5: fields.length }, ...fields];
    const footer = Buffer.from(encoded({ 1: 1, 2: schema, 3: BigInt(this.#rows), 4: this.#groups }));
    const length = Buffer.alloc(4);
    length.writeInt32LE(footer.length);
    return [...this.take(), footer, length, magic];
  }

  #endGroup(): void {
    const start = this.#written;
    const rows = BigInt(this.row);
    const chunks = [...this.columns, this.#lines].map((values): Thrift => {
      const page = values.takePage(this.row);
      const at = BigInt(this.#written);
      const size = BigInt(page.length);
      this.#ready.push(page);
      this.#written += page.length;
      const { physical } = types[values.type];
      return {
        2: at,
        3: { 1: physical, 2: [plain, runLengths], 3: [values.name], 4: 0, 5: rows, 6: size, 7: size, 9: at },
      };
    });
    this.#groups.push({ 1: chunks, 2: BigInt(this.#written - start), 3: rows });
    this.#rows += this.row;
    this.row = 0;
    this.#bytes = 0;
  }
}
