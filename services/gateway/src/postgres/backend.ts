/** Writes the messages that a Postgres server sends. Pure. */
import type { PostgresType } from "@lakehouse/sql/postgres";
import type { WireError } from "./wire-error.ts";

export interface WireColumn {
  name: string;
  type: PostgresType;
  modifier: number;
}

export function int16(value: number): Buffer {
  return Buffer.of(value >> 8, value);
}

export function int32(value: number): Buffer {
  return Buffer.of(value >> 24, value >> 16, value >> 8, value);
}

/** A length, and that many bytes. */
export function sized(value: Buffer | null): Buffer[] {
  return value ? [int32(value.length), value] : [int32(-1)];
}

const text = (value: string): Buffer => Buffer.from(`${value.replaceAll("\0", "\ufffd")}\0`);

function message(type: string, parts: Buffer[] = []): Buffer {
  const bytes = Buffer.concat([Buffer.from(`${type}size`), ...parts]);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

export const askForPassword = message("R", [int32(3)]);
export const authenticated = message("R", [int32(0)]);
export const parsed = message("1");
export const bound = message("2");
export const closed = message("3");
export const noData = message("n");
export const suspended = message("s");
export const emptyQuery = message("I");
export const copyDone = message("c");

export const completed = (tag: string): Buffer => message("C", [text(tag)]);
export const ready = (status: string): Buffer => message("Z", [Buffer.from(status)]);
export const cancelKey = (processId: number, secret: number): Buffer => message("K", [int32(processId), int32(secret)]);
export const settingReport = (name: string, value: string): Buffer => message("S", [text(name), text(value)]);
export const parameterTypes = (oids: number[]): Buffer => message("t", [int16(oids.length), ...oids.map(int32)]);
export const dataRow = (cells: (Buffer | null)[]): Buffer =>
  message("D", [int16(cells.length), ...cells.flatMap(sized)]);

export const copyData = (...parts: Buffer[]): Buffer => message("d", parts);

/** "G" asks for the client's rows, and "H" announces the server's. */
export function copyResponse(type: "G" | "H", binary: boolean, width: number): Buffer {
  const format = Number(binary);
  return message(type, [Buffer.of(format), int16(width), ...Array.from({ length: width }, () => int16(format))]);
}

/** Tells a client that asked for more that this is version 3.0, with none of these extensions. */
export function protocolVersion(unknown: string[]): Buffer {
  return message("v", [int32(3 << 16), int32(unknown.length), ...unknown.map(text)]);
}

export function rowDescription(columns: WireColumn[], binary: boolean[] = []): Buffer {
  const fields = columns.flatMap(({ name, type, modifier }, index) => [
    text(name),
    int32(0),
    int16(0),
    int32(type.oid),
    int16(type.size),
    int32(modifier),
    int16(binary[index] ? 1 : 0),
  ]);
  return message("T", [int16(columns.length), ...fields]);
}

function report(type: string, fields: Record<string, string | number | undefined>): Buffer {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return message(type, [...given.map(([code, value]) => text(code + value)), text("")]);
}

export function failure(severity: "ERROR" | "FATAL", error: WireError): Buffer {
  const { sqlState: C, message: M, detail: D, hint: H, position: P, reason: R } = error;
  return report("E", { S: severity, V: severity, C, M, D, H, P, R });
}

export const warning = (M: string): Buffer => report("N", { S: "WARNING", V: "WARNING", C: "01000", M });
