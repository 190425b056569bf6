/** COPY's options, in Postgres's present syntax and in its old one. Pure. */
import { type Cursor, foldName } from "@lakehouse/sql";
import { takeName, takeString } from "../literals.ts";
import { notSupported, WireError } from "../wire-error.ts";

type Columns = string[] | "*";

export interface CopyOptions {
  format: "text" | "csv" | "binary";
  /** This, `quote` and `escape` are bytes. */
  delimiter: number;
  quote: number;
  escape: number;
  null: Buffer;
  header: boolean | "match";
  forceQuote: Columns;
  forceNotNull: Columns;
  forceNull: Columns;
}

type Given = Map<string, string | string[]>;

const csvOnly = ["quote", "escape", "force_quote", "force_not_null", "force_null"];
const known = ["format", "freeze", "encoding", "delimiter", "null", "header", ...csvOnly];
const invalid = (message: string): WireError => new WireError("22023", message);

export function takeOptions(cursor: Cursor, direction: "in" | "out", given: Given): CopyOptions {
  cursor.accept("with");
  const pairs = cursor.sees("(")
    ? cursor.bracketed(() => cursor.list(() => takeOption(cursor)))
    : takeOldOptions(cursor);
  for (const [name, value] of pairs) {
    if (!known.includes(name)) throw new WireError("42601", `COPY has no option "${name}".`);
    if (given.has(name)) throw new WireError("42601", `COPY's option "${name}" is given twice.`);
    given.set(name, value);
  }
  const options = optionsOf(given);
  const misplaced = [
    ...(options.format === "csv" ? [] : csvOnly),
    ...(options.format === "binary" ? ["delimiter", "null", ...(options.header ? ["header"] : [])] : []),
    ...(direction === "in" ? ["force_quote"] : ["force_not_null", "force_null"]),
    ...(direction === "out" && options.header === "match" ? ["header"] : []),
  ].find((name) => given.has(name));
  if (misplaced) {
    const way = direction === "in" ? "FROM" : "TO";
    throw notSupported(`COPY ${way} in ${options.format} format can't take this ${misplaced.toUpperCase()}.`);
  }
  requireUnambiguous(options);
  return options;
}

function takeOption(cursor: Cursor): [string, string | string[]] {
  const name = takeName(cursor);
  if (cursor.sees(",", ")")) return [name, "true"];
  if (cursor.sees("(")) return [name, cursor.columnNames()];
  const { kind, value = "" } = cursor.peek() ?? {};
  if (kind === "string") return [name, takeString(cursor)];
  cursor.index++;
  return [name, value];
}

function takeOldOptions(cursor: Cursor): [string, string | string[]][] {
  const pairs: [string, string | string[]][] = [];
  while (!cursor.done && !cursor.sees("where")) {
    const forced = ["force quote", "force not null", "force null"].find((phrase) => cursor.accept(phrase));
    const name = forced?.replaceAll(" ", "_") ?? takeName(cursor);
    if (forced) pairs.push([name, cursor.accept("*") ? "*" : cursor.list(() => cursor.identifier())]);
    else if (name === "csv" || name === "binary") pairs.push(["format", name]);
    else if (["delimiter", "null", "quote", "escape", "encoding"].includes(name)) {
      cursor.accept("as");
      pairs.push([name, takeString(cursor)]);
    } else pairs.push([name, "true"]);
  }
  return pairs;
}

function optionsOf(given: Given): CopyOptions {
  const text = (name: string, otherwise: string): string => String(given.get(name) ?? otherwise);
  function byte(name: string, otherwise: string): number {
    const bytes = Buffer.from(text(name, otherwise));
    if (bytes.length !== 1) throw notSupported(`COPY's ${name.toUpperCase()} must be a single one-byte character.`);
    return bytes.readUInt8();
  }
  function columns(name: string): Columns {
    const value = given.get(name) ?? [];
    if (value === "*" || Array.isArray(value)) return value;
    throw invalid(`COPY's ${name.toUpperCase()} takes a list of columns.`);
  }
  const format = (["text", "csv", "binary"] as const).find((each) => each === text("format", "text"));
  if (!format) throw invalid("COPY's FORMAT must be text, csv or binary.");
  if (!/^(utf-?8|unicode)$/i.test(text("encoding", "utf8"))) throw notSupported("COPY's ENCODING can only be UTF8.");
  const header = text("header", "false").toLowerCase();
  if (!/^(true|on|1|false|off|0|match)$/.test(header)) throw new WireError("42601", "HEADER takes a Boolean or MATCH.");
  return {
    format,
    delimiter: byte("delimiter", format === "csv" ? "," : "\t"),
    quote: byte("quote", '"'),
    escape: byte("escape", text("quote", '"')),
    null: Buffer.from(text("null", format === "csv" ? "" : "\\N")),
    header: header === "match" ? header : /^(true|on|1)$/.test(header),
    forceQuote: columns("force_quote"),
    forceNotNull: columns("force_not_null"),
    forceNull: columns("force_null"),
  };
}

function requireUnambiguous({ format, delimiter, quote, null: nullText }: CopyOptions): void {
  const character = String.fromCharCode(delimiter);
  if (/[\r\n]/.test(character + nullText)) throw invalid("COPY's DELIMITER and NULL can't hold a line break.");
  if (format === "text" && /[\\.a-z\d]/.test(character)) throw invalid(`COPY's DELIMITER can't be "${character}".`);
  if (format === "csv" && delimiter === quote) throw invalid("COPY's DELIMITER and QUOTE must differ.");
  if (nullText.includes(delimiter) || (format === "csv" && nullText.includes(quote)))
    throw notSupported("COPY's NULL can't hold its DELIMITER or its QUOTE.");
}

/** For each of the copied columns, whether a FORCE option names it. */
export function forcedAmong(copied: { name: string }[], forced: Columns): boolean[] {
  if (forced === "*") return copied.map(() => true);
  const names = copied.map(({ name }) => foldName(name));
  const stranger = forced.find((name) => !names.includes(foldName(name)));
  if (stranger) throw new WireError("42P10", `A FORCE option names "${stranger}", which is not among COPY's columns.`);
  return names.map((name) => forced.some((each) => foldName(each) === name));
}
