/** Writes Avro container files, with as much of Avro as Iceberg's manifests need. Pure. */

export type AvroType = "int" | "long" | "string" | AvroRecord;

export interface AvroRecord {
  type: "record";
  name: string;
  fields: { name: string; type: AvroType; "field-id": number }[];
}

type Value = number | string | { [field: string]: Value };

function long(value: number): Buffer {
  const bytes: number[] = [];
  let rest = (BigInt(value) << 1n) ^ (BigInt(value) >> 63n);
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

const sized = (bytes: Buffer): Buffer => Buffer.concat([long(bytes.length), bytes]);

function encode(type: AvroType, value: Value | undefined): Buffer {
  if (type === "string") return sized(Buffer.from(value as string));
  if (typeof type === "string") return long(value as number);
  return Buffer.concat(type.fields.map((field) => encode(field.type, (value as Record<string, Value>)[field.name])));
}

export function avroFile(schema: AvroRecord, metadata: Record<string, string>, records: Value[]): Buffer {
  const header = Object.entries({ ...metadata, "avro.schema": JSON.stringify(schema), "avro.codec": "null" });
  const marker = crypto.getRandomValues(Buffer.alloc(16));
  const block = [long(records.length), sized(Buffer.concat(records.map((record) => encode(schema, record)))), marker];
  return Buffer.concat([
    Buffer.from("Obj\x01"),
    long(header.length),
    ...header.flat().map((text) => encode("string", text)),
    long(0),
    marker,
    ...(records.length > 0 ? block : []),
  ]);
}
