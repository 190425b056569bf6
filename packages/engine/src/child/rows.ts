/** Joins rows of JSON text into the bytes that the client will get. */
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { DuckDBMaterializedResult } from "@duckdb/node-api";
import type { Json } from "@lakehouse/sql";
import type { EncodedRows, RowsRequest } from "../protocol.ts";
import { fingerprintRows } from "./fingerprint.ts";

/** The number of `rows` in `ExecuteStatementResponse`. */
const rowsField = 3;

export function encodeRows(
  result: DuckDBMaterializedResult,
  { encoding, maxRows, maxBytes, ordered = false }: RowsRequest,
): EncodedRows {
  const parts: Uint8Array[] = [];
  const ends: number[] = [];
  // JSON has a bracket before its first row, and a comma or a bracket after each.
  const gap = encoding === "json" ? 1 : 0;
  let bytes = 0;
  for (const row of rowTexts(result)) {
    const part = encoding === "json" ? Buffer.from(parts.length > 0 ? `,${row}` : row) : protobufRow(JSON.parse(row));
    bytes += part.length;
    if (parts.length === maxRows || bytes > maxBytes) break;
    parts.push(part);
    ends.push(gap + bytes);
  }
  const data = Buffer.concat(encoding === "json" ? [Buffer.from("["), ...parts, Buffer.from("]")] : parts);
  const fingerprint = fingerprintRows(data, { start: gap, ends, gap }, ordered);
  return { data, fingerprint, rowCount: parts.length, truncated: parts.length < result.rowCount };
}

function* rowTexts(result: DuckDBMaterializedResult): Generator<string> {
  for (let index = 0; index < result.chunkCount; index++) yield* result.getChunk(index).getColumnValues(0) as string[];
}

function protobufRow(row: Json[]): Uint8Array {
  return writeList(nested(new BinaryWriter(), rowsField), row).join().finish();
}

function nested(writer: BinaryWriter, field: number): BinaryWriter {
  return writer.tag(field, WireType.LengthDelimited).fork();
}

/** A `google.protobuf.ListValue`. */
function writeList(writer: BinaryWriter, values: Json[]): BinaryWriter {
  for (const value of values) writeValue(nested(writer, 1), value).join();
  return writer;
}

/** A `google.protobuf.Value`. */
function writeValue(writer: BinaryWriter, value: Json): BinaryWriter {
  if (value === null) return writer.tag(1, WireType.Varint).int32(0);
  if (typeof value === "number") return writer.tag(2, WireType.Bit64).double(value);
  if (typeof value === "string") return writer.tag(3, WireType.LengthDelimited).string(value);
  if (typeof value === "boolean") return writer.tag(4, WireType.Varint).bool(value);
  if (Array.isArray(value)) return writeList(nested(writer, 6), value).join();
  nested(writer, 5);
  for (const [key, field] of Object.entries(value)) {
    nested(writer, 1).tag(1, WireType.LengthDelimited).string(key);
    writeValue(nested(writer, 2), field).join().join();
  }
  return writer.join();
}
