/** Reads the messages that a Postgres client sends. Pure: bytes that don't fit give a `WireError`, and nothing else. */
import { isUtf8 } from "node:buffer";
import { protocolViolation, WireError } from "./wire-error.ts";

export type Opening =
  | { kind: "tls" | "gss" }
  | { kind: "cancel"; processId: number; secret: number }
  | { kind: "startup"; minorVersion: number; parameters: Map<string, string> };

/** A prepared statement, or a portal. */
export interface Target {
  isPortal: boolean;
  name: string;
}

export interface Bind {
  kind: "bind";
  portal: string;
  statement: string;
  /** Here and for the result: none means text, one stands for all, and 1 is binary. */
  formats: number[];
  values: (Buffer | null)[];
  resultFormats: number[];
}

export type Request =
  | { kind: "query"; sql: string }
  | { kind: "password"; password: string }
  | { kind: "parse"; name: string; sql: string; typeOids: number[] }
  | Bind
  | ({ kind: "describe" | "close" } & Target)
  | { kind: "execute"; portal: string; maxRows: number }
  | { kind: "sync" | "flush" | "terminate" };

export function exactText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new WireError("22021", "The text is not valid UTF-8.");
  return bytes.toString();
}

export class Fields {
  readonly #body: Buffer;
  #at = 0;

  constructor(body: Buffer) {
    this.#body = body;
  }

  get done(): boolean {
    return this.#at === this.#body.length;
  }

  bytes(length: number): Buffer {
    if (length < 0 || this.#at + length > this.#body.length) throw protocolViolation("A message ends too soon.");
    this.#at += length;
    return this.#body.subarray(this.#at - length, this.#at);
  }

  int16(): number {
    return this.bytes(2).readUInt16BE();
  }

  int32(): number {
    return this.bytes(4).readInt32BE();
  }

  text(): string {
    return exactText(this.bytes(this.#body.indexOf(0, this.#at) + 1 - this.#at || -1).subarray(0, -1));
  }

  /** A length, and that many bytes. */
  value(): Buffer | null {
    const length = this.int32();
    return length === -1 ? null : this.bytes(length);
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.int16() }, item);
  }
}

function whole<T>(body: Buffer, read: (fields: Fields) => T): T {
  const fields = new Fields(body);
  const message = read(fields);
  if (!fields.done) throw protocolViolation("A message has bytes left over.");
  return message;
}

/** A connection's first message, which has no type. */
export function readOpening(body: Buffer): Opening {
  return whole(body, (fields): Opening => {
    const major = fields.int16();
    const minor = fields.int16();
    if (major === 1234 && minor === 5678) return { kind: "cancel", processId: fields.int32(), secret: fields.int32() };
    if (major === 1234 && (minor === 5679 || minor === 5680)) return { kind: minor === 5679 ? "tls" : "gss" };
    if (major !== 3) throw protocolViolation("This port speaks version 3 of the Postgres protocol.");
    const parameters = new Map<string, string>();
    for (let name = fields.text(); name; name = fields.text()) parameters.set(name, fields.text());
    return { kind: "startup", minorVersion: minor, parameters };
  });
}

function readTarget(fields: Fields): Target {
  const type = fields.bytes(1).toString();
  if (type !== "S" && type !== "P") throw protocolViolation("A message names neither a statement nor a portal.");
  return { isPortal: type === "P", name: fields.text() };
}

function readFormats(fields: Fields): number[] {
  const formats = fields.list(() => fields.int16());
  if (formats.some((format) => format > 1)) throw protocolViolation("A format is neither text nor binary.");
  return formats;
}

const readers: Record<string, (fields: Fields) => Request> = {
  Q: (fields) => ({ kind: "query", sql: fields.text() }),
  p: (fields) => ({ kind: "password", password: fields.text() }),
  P: (fields) => ({
    kind: "parse",
    name: fields.text(),
    sql: fields.text(),
    typeOids: fields.list(() => fields.int32()),
  }),
  B: (fields) => ({
    kind: "bind",
    portal: fields.text(),
    statement: fields.text(),
    formats: readFormats(fields),
    values: fields.list(() => fields.value()),
    resultFormats: readFormats(fields),
  }),
  D: (fields) => ({ kind: "describe", ...readTarget(fields) }),
  C: (fields) => ({ kind: "close", ...readTarget(fields) }),
  E: (fields) => ({ kind: "execute", portal: fields.text(), maxRows: fields.int32() }),
  S: () => ({ kind: "sync" }),
  H: () => ({ kind: "flush" }),
  X: () => ({ kind: "terminate" }),
};

export function readRequest(type: string, body: Buffer): Request {
  const reader = readers[type];
  if (!reader) throw protocolViolation(`Messages of the type ${JSON.stringify(type)} are not supported.`);
  return whole(body, reader);
}

/** Whether each of `count` values is binary. */
export function binaryFlags(formats: number[], count: number): boolean[] {
  if (formats.length > 1 && formats.length !== count) {
    throw new WireError("22023", `There are ${formats.length} formats for ${count} values.`);
  }
  return Array.from({ length: count }, (_, index) => (formats[index] ?? formats[0]) === 1);
}
