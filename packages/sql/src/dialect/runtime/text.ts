/** Postgres's functions for text that the engine has nothing like. */
import { failure } from "./failure.ts";
import { readBytes } from "./inputs.ts";

/** Those of Postgres's keywords that it quotes in a name. */
export const keywords = new Set(
  `all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case cast char character
   check coalesce collate collation column concurrently constraint create cross current_catalog current_date current_role current_schema
   current_time current_timestamp current_user dec decimal default deferrable desc distinct do else end except exists extract false fetch
   float for foreign freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect interval
   into is isnull join lateral leading least left like limit localtime localtimestamp national natural nchar none normalize not notnull null
   nullif numeric offset on only or order out outer overlaps overlay placing position precision primary real references returning right row
   select session_user setof similar smallint some substring symmetric table tablesample then time timestamp to trailing treat trim true
   union unique user using values varchar variadic verbose when where window with`.split(/\s+/),
);

export function quoteIdent(name: string): string {
  return /^[a-z_][a-z0-9_]*$/.test(name) && !keywords.has(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

export function quoteLiteral(text: string): string {
  return `${text.includes("\\") ? "E" : ""}'${text.replace(/['\\]/g, "$&$&")}'`;
}

export function format(template: string, args: (string | null)[]): string {
  let next = 0;
  return template.replace(
    /%(?:%|(?:(\d+)\$)?(-?)(\d{0,6})(.?))/gs,
    (whole, position?: string, left = "", width = "", kind = "") => {
      if (whole === "%%") return "%";
      next = position ? Number(position) : next + 1;
      const arg = args[next - 1];
      if (!/^[sIL]$/.test(kind)) throw failure(`unrecognized format() type specifier "${kind}"`);
      if (arg === undefined) throw failure("too few arguments for format()");
      if (arg === null && kind === "I") throw failure("null values cannot be formatted as an SQL identifier");
      const text =
        kind === "s" ? (arg ?? "") : arg === null ? "NULL" : kind === "I" ? quoteIdent(arg) : quoteLiteral(arg);
      const padding = " ".repeat(Math.max(Number(width) - [...text].length, 0));
      return left ? text + padding : padding + text;
    },
  );
}

/** A letter whose other case is several letters stays as it is. */
export function initcap(text: string): string {
  const cased = (letter: string, other: string): string => ([...other].length === 1 ? other : letter);
  return text.replace(/[\p{L}\p{Nd}]+/gu, (word) =>
    [...word].map((letter, at) => cased(letter, at === 0 ? letter.toUpperCase() : letter.toLowerCase())).join(""),
  );
}

export function encode(hex: string, form: string): string {
  const bytes = Buffer.from(hex, "hex");
  if (/^hex$/i.test(form)) return hex.toLowerCase();
  if (/^base64$/i.test(form)) return bytes.toString("base64").replace(/.{76}/g, "$&\n");
  if (!/^escape$/i.test(form)) throw failure(`unrecognized encoding: "${form}"`);
  return [...bytes]
    .map((byte) =>
      byte === 0 || byte > 127
        ? `\\${byte.toString(8).padStart(3, "0")}`
        : byte === 92
          ? "\\\\"
          : String.fromCharCode(byte),
    )
    .join("");
}

/** Gives the bytes in hex. */
export function decode(text: string, form: string): string {
  if (/^hex$/i.test(form)) return readBytes(`\\x${text}`).toString("hex");
  if (/^escape$/i.test(form) && !text.startsWith("\\x")) return readBytes(text).toString("hex");
  const bare = text.replace(/[ \t\n\r]/g, "");
  if (!/^base64$/i.test(form) || !/^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}(==|[A-Za-z\d+/]=))?$/.test(bare))
    throw failure(`The text is not in the encoding "${form}".`);
  return Buffer.from(bare, "base64").toString("hex");
}
