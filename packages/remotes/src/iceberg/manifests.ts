/** The manifest and the manifest list of a snapshot that holds just these unpartitioned files, in format version 2. Pure. */
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import avro from "avsc";
import type { Schema } from "./schema.ts";

export interface DataFile {
  url: string;
  rowCount: number;
  size: number;
}

export interface NewSnapshot {
  id: number;
  sequenceNumber: number;
  schema: Schema;
  specId: number;
  files: DataFile[];
}

function record(
  name: string,
  fields: Record<string, [id: number, type: avro.schema.AvroSchema]>,
): avro.schema.RecordType {
  return {
    type: "record",
    name,
    fields: Object.entries(fields).map(([name, [id, type]]) => ({ name, type, "field-id": id })),
  };
}

const entry = record("manifest_entry", {
  status: [0, "int"],
  snapshot_id: [1, "long"],
  sequence_number: [3, "long"],
  file_sequence_number: [4, "long"],
  data_file: [
    2,
    record("r2", {
      content: [134, "int"],
      file_path: [100, "string"],
      file_format: [101, "string"],
      partition: [102, record("r102", {})],
      record_count: [103, "long"],
      file_size_in_bytes: [104, "long"],
    }),
  ],
});

const listed = record("manifest_file", {
  manifest_path: [500, "string"],
  manifest_length: [501, "long"],
  partition_spec_id: [502, "int"],
  content: [517, "int"],
  sequence_number: [515, "long"],
  min_sequence_number: [516, "long"],
  added_snapshot_id: [503, "long"],
  added_files_count: [504, "int"],
  existing_files_count: [505, "int"],
  deleted_files_count: [506, "int"],
  added_rows_count: [512, "long"],
  existing_rows_count: [513, "long"],
  deleted_rows_count: [514, "long"],
});

const added = 1;
const data = 0;

export const rowsIn = (files: DataFile[]): number => files.reduce((sum, file) => sum + file.rowCount, 0);

export function manifest({ id, sequenceNumber, schema, specId, files }: NewSnapshot): Promise<Buffer> {
  const metadata = {
    schema: JSON.stringify(schema),
    "schema-id": String(schema["schema-id"]),
    "partition-spec": "[]",
    "partition-spec-id": String(specId),
    "format-version": "2",
    content: "data",
  };
  const entries = files.map(({ url, rowCount, size }) => ({
    status: added,
    snapshot_id: id,
    sequence_number: sequenceNumber,
    file_sequence_number: sequenceNumber,
    data_file: {
      content: data,
      file_path: url,
      file_format: "PARQUET",
      partition: {},
      record_count: rowCount,
      file_size_in_bytes: size,
    },
  }));
  return avroFile(entry, metadata, entries);
}

export function manifestList(
  { id, sequenceNumber, specId, files }: NewSnapshot,
  url: string,
  size: number,
): Promise<Buffer> {
  const only = {
    manifest_path: url,
    manifest_length: size,
    partition_spec_id: specId,
    content: data,
    sequence_number: sequenceNumber,
    min_sequence_number: sequenceNumber,
    added_snapshot_id: id,
    added_files_count: files.length,
    existing_files_count: 0,
    deleted_files_count: 0,
    added_rows_count: rowsIn(files),
    existing_rows_count: 0,
    deleted_rows_count: 0,
  };
  const metadata = { "snapshot-id": String(id), "sequence-number": String(sequenceNumber), "format-version": "2" };
  return avroFile(listed, metadata, files.length > 0 ? [only] : []);
}

function avroFile(schema: avro.Schema, properties: Record<string, string>, records: object[]): Promise<Buffer> {
  const metadata = Object.fromEntries(Object.entries(properties).map(([key, text]) => [key, Buffer.from(text)]));
  // Without `writeHeader`, a file of no records would have no header.
  const options = { metadata, writeHeader: true };
  const encoder = new avro.streams.BlockEncoder(schema, options);
  return buffer(Readable.from(records).pipe(encoder));
}
