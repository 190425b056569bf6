/** Turns a Postgres client's typed parameters into plain values, and casts at their placeholders. Pure. */

import { edited, is, type Json, type Token, tokenize } from "@lakehouse/sql";
import { type PostgresType, typeNamed, typeWithOid } from "@lakehouse/sql/postgres";
import { readArrayBytes, readArrayText } from "./arrays.ts";
import { fromBinary } from "./binary.ts";
import { exactText } from "./frontend.ts";
import { notSupported, WireError } from "./wire-error.ts";

/** As Postgres writes it, or an array's items. */
export type Given = string | null | (string | null)[];

export interface Placeholders {
  tokens: Token[];
  /** Of `$1`, `$2` and so on. */
  types: PostgresType[];
  /** The indexes of those whose type the client left for the statement to imply, until it has been described. */
  open: ReadonlySet<number>;
}

const unknownOids = [0, 705];
const maxParameters = 65_535;
const indexOf = ({ value }: Token): number => Number(value.slice(1)) - 1;

/** Until it is described, one of no declared type is text, which DuckDB casts as it would a quoted constant, or else an array of texts. */
export function placeholdersIn(sql: string, declared: number[]): Placeholders {
  const all = sql.includes("$") ? tokenize(sql) : [];
  const isNumbered = ({ kind, value }: Token): boolean => kind === "parameter" && /^\$0*[1-9]/.test(value);
  const takesList = (at: number): boolean =>
    (is(all[at - 1], "(") && is(all[at - 2], "any", "all")) || (is(all[at + 1], ":") && is(all[at + 4], "["));
  const lists = new Set(all.filter((token, at) => isNumbered(token) && takesList(at)).map(indexOf));
  const tokens = all.filter(isNumbered);
  const length = tokens.reduce((most, token) => Math.max(most, indexOf(token) + 1), declared.length);
  if (length > maxParameters) throw new WireError("54023", "A statement has at most 65,535 parameters.");
  const types = Array.from({ length }, (_, index) => {
    const oid = declared[index] ?? 0;
    const type = unknownOids.includes(oid) ? typeNamed(lists.has(index) ? "_text" : "text") : typeWithOid(oid);
    if (!type) throw notSupported(`The type ${oid} of parameter $${index + 1} is not supported.`, "Send it as text.");
    return type;
  });
  const open = new Set(types.keys().filter((index) => unknownOids.includes(declared[index] ?? 0)));
  return { tokens, types, open };
}

export function readParameter(type: PostgresType, bytes: Buffer | null, binary: boolean): Given {
  const { element } = type;
  if (!bytes) return null;
  if (!binary) return element ? readArrayText(exactText(bytes)) : exactText(bytes);
  return element ? readArrayBytes(bytes).map((item) => item && fromBinary(element, item)) : fromBinary(type, bytes);
}

/** For describing a statement. Text that DuckDB can cast binds wherever real text will. */
export function standIns({ types }: Placeholders): Given[] {
  return types.map(({ cast }) => (cast ? null : "1"));
}

export function withParameters(sql: string, { tokens, types }: Placeholders, values: Given[]) {
  const parameters: Record<string, Json> = {};
  const edits = tokens.flatMap((token) => {
    const index = indexOf(token);
    const [type = typeNamed("text"), given = null] = [types[index], values[index]];
    const single = type.element ?? type;
    const items = [given].flat().map((item) => item && forEngine(single, item));
    parameters[index + 1] = Array.isArray(given) ? items : (items[0] ?? null);
    const cast = single.name === "numeric" ? type.cast.replace("DECIMAL", decimalFor(items)) : type.cast;
    return cast ? { ...token, text: `CAST(${token.value} AS ${cast})` } : [];
  });
  return { text: edited(sql, edits), parameters };
}

function forEngine({ name, category }: PostgresType, text: string): string {
  if (category === "D") return text.replace(/^(\d+-\d+-\d+)(.*) BC$/, "$1 (BC)$2");
  if (name === "interval") return text.replace(/(^| )\+/g, "$1");
  if (name !== "bytea") return text;
  if (!/^\\x[\da-f]*$/i.test(text)) throw new WireError("22P02", "A bytea must be in hex, after \\x.");
  return text.slice(2).replace(/../g, "\\x$&");
}

/** The narrowest decimal that holds each number exactly. */
function decimalFor(numbers: (string | null)[]): string {
  let before = 1;
  let after = 0;
  for (const text of numbers) {
    const [isNumber, whole = "", part = "", power = 0] =
      /^[-+]?(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(text ?? "0") ?? [];
    before = Math.max(before, isNumber ? whole.length + Number(power) : Number.POSITIVE_INFINITY);
    after = Math.max(after, part.length - Number(power));
  }
  if (before + after > 38) throw new WireError("22003", "A numeric parameter must be a number of at most 38 digits.");
  return `DECIMAL(${before + after},${after})`;
}
