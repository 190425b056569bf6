/** Reads constants as Postgres's input functions do. What the engine would read in another way is refused. Pure. */
import { quoteText } from "../quote.ts";
import { readArray } from "./runtime/arrays.ts";
import { invalid } from "./runtime/failure.ts";
import { inputs } from "./runtime/inputs.ts";
import { readInterval } from "./runtime/intervals.ts";
import { readDecimal } from "./runtime/numbers.ts";
import { hasZone } from "./runtime/times.ts";
import { zoneInValue } from "./runtime/zones.ts";
import { fromLocal, toLocal } from "./time-zones.ts";
import {
  decimal,
  int4,
  int8,
  isFloat,
  isIdentifier,
  isInteger,
  isReference,
  isText,
  type Type,
  unknown,
  unsupported,
} from "./types.ts";
import { type Locale, referenced, type Value } from "./values.ts";

export const unknownConstant = (text: string | null): Value => ({
  sql: text === null ? "NULL" : quoteText(text),
  type: unknown,
  text,
});

export function numberConstant(text: string): Value {
  const size = /^-?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  if (size === undefined || BigInt.asIntN(64, size) !== size) return numericConstant(text);
  return constantOf(text, BigInt.asIntN(32, size) === size ? int4 : int8, { timeZone: "UTC" });
}

/**
 * It keeps the places that it was written with. A long one is widened, or the engine would multiply it in 64 bits.
 * Numbers are given as the engine's own literals, since a cast from text might fail, and so keep a policy's barrier up.
 */
function numericConstant(given: string): Value {
  const text = readDecimal(given);
  const [whole = "", part = ""] = text.replace("-", "").split(".");
  const digits = whole.length + part.length;
  if (digits > (whole === "0" ? 39 : 38)) throw unsupported("A numeric has at most 38 digits.");
  const type = decimal(part.length, false, digits > 9 ? 38 : digits);
  const literal = digits > 38 ? `'${text}'` : part ? text : `${text}.`;
  return { sql: `CAST(${literal} AS ${type.engine})`, type, text, plain: `'${text}'` };
}

/** A numeric gets its own places, and a text keeps its length: the caller casts to those of `type`. */
export function constantOf(text: string | null, type: Type, locale: Locale): Value {
  const { name, engine, element } = type;
  if (text === null) return { sql: `CAST(NULL AS ${engine})`, type, text, plain: "NULL" };
  if (isIdentifier(type) && /^\d+$/.test(text)) return { sql: `CAST(${text} AS ${engine})`, type };
  if (isReference(type)) return { sql: referenced(type, "number", quoteText(text), locale), type };
  if (name === "oid") throw invalid(name, text);
  if (name === "numeric") return numericConstant(text);
  if (isText(type)) return { sql: quoteText(text), type: { ...type, limit: undefined }, text, plain: quoteText(text) };
  if (element) {
    const items = readArray(text).map((item) => constantOf(item, element, locale));
    if (element.varies && items.some(({ type: own }) => (own.scale ?? 0) > (element.scale ?? 38)))
      throw invalid("numeric[]", text);
    return {
      sql: `CAST([${items.map(({ sql }) => `CAST(${sql} AS ${element.engine})`).join(", ")}] AS ${engine})`,
      type,
      text,
    };
  }
  if (name === "interval") {
    const { months, days, micros } = readInterval(text);
    return { sql: `(to_months(${months}) + to_days(${days}) + to_microseconds(${micros}))`, type, text };
  }
  const moment = /^(date|timestamp)/.test(name) && (relativeMoment(text, type, locale) ?? momentInZone(text, type));
  if (moment) return moment;
  const read = inputs[name]?.(text) ?? text;
  if (name === "bool") return { sql: read, type, text: read, plain: read };
  if (isInteger(type)) {
    const sql = name === "int4" && Number(read) >= 0 ? read : `CAST(${read} AS ${engine})`;
    return { sql, type, text: read, plain: read };
  }
  if (name === "float8" && Math.abs(Number(read)) > 0 && Number.isFinite(Number(read)))
    return { sql: `(${Number(read).toExponential()})`, type, text: read, plain: quoteText(read) };
  if (name === "timestamptz" && !hasZone(read) && locale.timeZone !== "UTC")
    return { sql: fromLocal(`CAST(${quoteText(read)} AS TIMESTAMP)`, locale), type, text };
  const plain = quoteText(read);
  return {
    sql: `CAST(${plain} AS ${engine})`,
    type: { ...type, limit: undefined },
    text: isFloat(type) ? read : text,
    plain,
  };
}

function relativeMoment(text: string, type: Type, locale: Locale): Value | undefined {
  const word = text.trim().toLowerCase();
  const days = ["yesterday", "today", "tomorrow"].indexOf(word) - 1;
  if (word !== "now" && days < -1) return undefined;
  const now = toLocal("now()", locale);
  const local = word === "now" ? now : `CAST(CAST(${now} AS DATE) + ${days} AS TIMESTAMP)`;
  const instant = word === "now" ? "now()" : fromLocal(local, locale);
  return { sql: type.name === "timestamptz" ? instant : `CAST(${local} AS ${type.engine})`, type };
}

/** For one that ends in a zone's name. Only a `timestamptz` heeds that. */
function momentInZone(text: string, type: Type): Value | undefined {
  const [, local, zone] = /^(.*:[\d.]+) +((?!utc|gmt)[a-z]{3,4}|[a-z]+\/[-+\w/]+) *$/i.exec(text) ?? [];
  if (!local || !zone) return undefined;
  return constantOf(local, type, { timeZone: zoneInValue(zone) });
}
