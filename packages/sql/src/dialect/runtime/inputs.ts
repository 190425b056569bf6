/** For each type, reads a text as Postgres does, and spells its value so that the engine's cast gives just that. */
import { invalid } from "./failure.ts";
import { jsonFunctions } from "./json-functions.ts";
import { readFloat, readInteger, trimmed } from "./numbers.ts";
import { readMoment } from "./times.ts";

function readBoolean(given: string): string {
  const text = trimmed(given).toLowerCase();
  const isAmong = (words: string[]): boolean =>
    text !== "" && text !== "o" && words.some((word) => word.startsWith(text));
  if (isAmong(["true", "yes", "on", "1"])) return "true";
  if (isAmong(["false", "no", "off", "0"])) return "false";
  throw invalid("boolean", given);
}

function readUuid(given: string): string {
  const bare = given.replace(/^\{(.*)\}$/, "$1");
  if (!/^([\da-f]{4}-?){7}[\da-f]{4}$/i.test(bare)) throw invalid("uuid", given);
  return bare.replaceAll("-", "").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export function readBytes(given: string): Buffer {
  if (/^\\x(\s*[\da-fA-F]{2})*\s*$/.test(given)) return Buffer.from(given.slice(2).replace(/\s/g, ""), "hex");
  const pieces = given.split(/(\\\\|\\[0-3][0-7]{2})/);
  if (pieces.some((piece, index) => index % 2 === 0 && piece.includes("\\"))) throw invalid("bytea", given);
  return Buffer.concat(
    pieces.map((piece, index) =>
      index % 2 === 0 ? Buffer.from(piece) : Buffer.of(piece === "\\\\" ? 92 : Number.parseInt(piece.slice(1), 8)),
    ),
  );
}

export const inputs: Record<string, (text: string) => string> = {
  bool: readBoolean,
  int2: (text) => readInteger(text, 16, "smallint"),
  int4: (text) => readInteger(text, 32, "integer"),
  int8: (text) => readInteger(text, 64, "bigint"),
  float4: (text) => readFloat(text, "real"),
  float8: (text) => readFloat(text, "double precision"),
  uuid: readUuid,
  bytea: (text) => readBytes(text).toString("hex").replace(/../g, "\\x$&"),
  date: (text) => readMoment(text, "date"),
  time: (text) => readMoment(text, "time"),
  timestamp: (text) => readMoment(text, "timestamp"),
  timestamptz: (text) => readMoment(text, "timestamptz"),
  json: (text) => String(jsonFunctions.json?.(text)),
  jsonb: (text) => String(jsonFunctions.jsonb?.(text)),
};
