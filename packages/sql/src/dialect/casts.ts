/** Postgres's casts: which there are, when they apply unasked, and how they round. Pure. */

import { constantOf } from "./literals.ts";
import { outputOf } from "./output.ts";
import { fromLocal, toLocal } from "./time-zones.ts";
import {
  anyNumeric,
  commonType,
  decimal,
  distance,
  isFloat,
  isIdentifier,
  isInteger,
  isNumber,
  isQuotient,
  isReference,
  isText,
  mistake,
  quotient,
  spelling,
  type Type,
  typeCalled,
  unsupported,
  wholeDigits,
} from "./types.ts";
import { fail, fill, type Locale, referenced, runtime, type Value } from "./values.ts";

/** Each allows what the one before does. */
export type Occasion = "implicit" | "assignment" | "explicit";

const cast = (sql: string, { engine }: Type): string => `CAST(${sql} AS ${engine})`;

/** Rounds a quotient to 15 digits, so that 0.3 / 0.1 is 3 for whatever compares, rounds or stores it. */
export function settled(value: Value): Value {
  return value.isRaw ? { sql: `CAST(printf('%.14e', ${value.sql}) AS DOUBLE)`, type: quotient } : value;
}

/** A numeric as a DECIMAL. A quotient is rounded to 18 places. */
export function exact(value: Value): Value {
  return isQuotient(value.type) ? { sql: cast(`printf('%.14e', ${value.sql})`, anyNumeric), type: anyNumeric } : value;
}

export function unified(values: Value[], locale: Locale): { values: Value[]; type: Type } {
  const guess = commonType(values.map(({ type }) => type));
  // A numeric that is read from a string has places of its own.
  const read = values.map((value) =>
    value.type.name === "unknown" && value.text !== null ? coerce(value, guess, locale) : value,
  );
  const type = commonType(read.map((value) => value.type));
  return { values: read.map((value) => held(value, type, locale)), type };
}

/** In exactly the engine's type of `type`, where `coerce` may leave a numeric its own. */
export function held(value: Value, type: Type, locale: Locale, occasion: Occasion = "implicit"): Value {
  const made = settled(coerce(value, type, locale, occasion));
  if (type.name !== "numeric" || made.type.engine === type.engine)
    return { ...made, type: made.text === null ? type : { ...made.type, name: type.name, varies: type.varies } };
  if (isQuotient(type)) return { sql: toDouble(made), type };
  const { sql } = exact(made);
  const { scale = 18 } = made.type;
  if (scale <= (type.scale ?? 0) && !isQuotient(made.type)) return { ...made, sql: cast(sql, type), type };
  const lost = fail("A numeric without a precision holds 18 decimal places, and this value has more. Round it.");
  const isSame = isQuotient(made.type)
    ? `CAST(CAST(${cast("printf('%.14e', $1)", type)} AS VARCHAR) AS DOUBLE) = $1`
    : `round($1, ${type.scale}) = $1`;
  const kept = cast(isQuotient(made.type) ? "printf('%.14e', $1)" : "$1", type);
  return { sql: fill(`CASE WHEN NOT (${isSame}) THEN ${lost} ELSE ${kept} END`, made.sql), type };
}

export function coerce(value: Value, to: Type, locale: Locale, occasion: Occasion = "implicit"): Value {
  const from = value.type;
  if (value.fields) throw unsupported("A row can only be compared, or made JSON.");
  if (from.name === "unknown") {
    value.infer?.(to);
    if (value.text !== undefined) return limited(constantOf(value.text, to, locale), to, occasion);
    return coerce({ sql: value.sql, type: typeCalled("text") }, to, locale, "explicit");
  }
  if (from.name === "other" || to.name === "other")
    return from.engine === to.engine ? value : { sql: cast(value.sql, to), type: to };
  const isAllowed =
    distance(from, to.name) !== undefined ||
    (isText(from) && isText(to)) ||
    occasion === "explicit" ||
    (occasion === "assignment" && assigns(from, to));
  const made = isAllowed ? converted(value, to, locale, occasion) : undefined;
  if (made) return limited(made, to, occasion);
  throw mistake(
    `A value of the type ${spelling(from)} can't be ${occasion === "explicit" ? "cast to" : "used as"} ${spelling(to)}.`,
    occasion === "explicit" ? undefined : "Cast it.",
  );
}

function assigns(from: Type, to: Type): boolean {
  if (from.element && to.element)
    return distance(from.element, to.element.name) !== undefined || assigns(from.element, to.element);
  return (
    isText(to) ||
    (isNumber(from) && isNumber(to)) ||
    distance(to, from.name) !== undefined ||
    (/^timestamp/.test(from.name) && to.name === "time")
  );
}

function converted(value: Value, to: Type, locale: Locale, occasion: Occasion): Value | undefined {
  const from = value.type;
  const as = (sql: string | undefined): Value | undefined =>
    sql === undefined ? undefined : { sql, type: { ...to, limit: undefined } };
  if (from.element && to.element) {
    const item = held({ sql: "__e", type: from.element }, to.element, locale, occasion).sql;
    return item === "__e"
      ? { ...value, type: { ...to, startsAtZero: from.startsAtZero } }
      : as(`list_transform(${value.sql}, lambda __e: ${item})`);
  }
  if (from.name === to.name) return value;
  if (isText(to)) {
    if (!isText(from)) return as(from.name === "bool" ? cast(value.sql, to) : outputOf(value, locale));
    // Postgres would cut it short.
    if (to.name === "name" && occasion === "explicit" && (value.text?.length ?? 16) > 15)
      return as(fill(`CASE WHEN strlen($1) > 64 THEN ${fail("A name has at most 64 bytes.")} ELSE $1 END`, value.sql));
    return from.name === "bpchar" ? as(`rtrim(${value.sql}, ' ')`) : { ...value, type: { ...to, limit: undefined } };
  }
  if (isText(from) && isReference(to)) return as(referenced(to, "number", value.sql, locale));
  if ([from, to].some(isIdentifier) && [from, to].every((each) => isIdentifier(each) || isInteger(each)))
    return as(from.name === "int8" ? `CAST(CAST(${value.sql} AS UINTEGER) AS BIGINT)` : cast(value.sql, to));
  if (isText(from))
    return typeof value.text === "string" ? constantOf(value.text, to, locale) : as(fromText(value.sql, to, locale));
  if (isNumber(from) && isNumber(to)) return betweenNumbers(value, to, locale);
  const local = toLocal(value.sql, locale);
  const ofJson = (kind: string): string => runtime("jsonb_scalar", value.sql, `'${kind}'`);
  const ways: Record<string, () => string> = {
    "bool int4": () => cast(value.sql, to),
    "int4 bool": () => `(${value.sql} <> 0)`,
    "date timestamp": () => cast(value.sql, to),
    "timestamp date": () => cast(value.sql, to),
    "timestamp time": () => cast(value.sql, to),
    "date timestamptz": () => fromLocal(`CAST(${value.sql} AS TIMESTAMP)`, locale),
    "timestamp timestamptz": () => fromLocal(value.sql, locale),
    "timestamptz timestamp": () => local,
    "timestamptz date": () => cast(local, to),
    "timestamptz time": () => cast(local, to),
    "time interval": () => `to_microseconds(epoch_us(${value.sql}))`,
    "interval time": () => `(TIME '00:00' + ${value.sql})`,
    "json jsonb": () => cast(runtime("jsonb", value.sql), to),
    "jsonb json": () => value.sql,
    "jsonb bool": () => cast(ofJson("boolean"), to),
  };
  if (from.name === "jsonb" && isNumber(to))
    return coerce({ sql: fromText(ofJson("number"), anyNumeric, locale), type: anyNumeric }, to, locale, occasion);
  return as(ways[`${from.name} ${to.name}`]?.());
}

/** The plainest forms are the engine's to read, which is far quicker. */
const plainForms: Record<string, string> = {
  int2: "-?[0-9]{1,4}",
  int4: "-?[0-9]{1,9}",
  int8: "-?[0-9]{1,18}",
  numeric: "-?[0-9]{1,20}([.][0-9]{1,18})?",
  float8: "-?[0-9]{1,20}([.][0-9]{1,20})?",
  date: "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}",
  timestamp: "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:[0-9]{2}:[0-5][0-9]([.][0-9]{1,6})?)?",
};

function fromText(sql: string, to: Type, locale: Locale): string {
  const { element } = to;
  const name = to.name === "oid" ? "int8" : to.name;
  if (element) {
    const item = held({ sql: "__e", type: typeCalled("text") }, element, locale, "explicit").sql;
    return `list_transform(from_json(${runtime("array", sql)}, '["VARCHAR"]'), lambda __e: ${item})`;
  }
  if (name === "interval") return intervalFrom(runtime("interval", sql));
  if (name === "timestamptz" && locale.timeZone !== "UTC") {
    const local = fromLocal("CAST($1 AS TIMESTAMP)", locale);
    return fill(
      `CASE WHEN regexp_matches($1, '[-+][0-9:]+\\z') AND contains($1, ':') THEN CAST($1 AS TIMESTAMPTZ) ELSE ${local} END`,
      runtime(name, sql),
    );
  }
  const read = runtime(name, "$1", ...(name === "numeric" && to.limit ? ["'rounded'"] : []));
  const plain = plainForms[name];
  return cast(
    fill(plain ? `CASE WHEN regexp_full_match($1, '${plain}') THEN $1 ELSE ${read} END` : read, sql),
    isQuotient(to) ? anyNumeric : to,
  );
}

/** For text that holds months, days and microseconds, with spaces between. */
export function intervalFrom(parts: string): string {
  const part = (number: number, type: string): string => `CAST(split_part($1, ' ', ${number}) AS ${type})`;
  return `(list_transform([${parts}], lambda __i: ${`to_months(${part(1, "INTEGER")}) + to_days(${part(2, "INTEGER")}) + to_microseconds(${part(3, "BIGINT")})`.replaceAll("$1", "__i")})[1])`;
}

/** The engine's own cast of a long DECIMAL can miss the nearest float. */
function toDouble({ sql, type, text }: Value, engine = "DOUBLE"): string {
  if (typeof text === "string") return `CAST('${text}' AS ${engine})`;
  const isLong =
    type.scale !== undefined &&
    (engine === "FLOAT" || type.varies || (type.scale > 0 && wholeDigits(type) + type.scale > 18));
  return `CAST(${isLong ? `CAST(${sql} AS VARCHAR)` : sql} AS ${engine})`;
}

function betweenNumbers(value: Value, to: Type, locale: Locale): Value {
  const { sql, type: from, text } = value;
  const type = { ...to, limit: undefined };
  if (text !== undefined && (isInteger(from) || (from.name === "numeric" && isFloat(to))))
    return constantOf(text, type, locale);
  if (isFloat(to)) {
    const given = settled(value);
    if (to.name === "float8" || !(isFloat(from) || isQuotient(from))) return { sql: toDouble(given, to.engine), type };
    return {
      sql: fill(
        `CASE WHEN CAST($1 AS FLOAT) = 0 AND $1 <> 0 THEN ${fail("value out of range: underflow")} ELSE CAST($1 AS FLOAT) END`,
        given.sql,
      ),
      type,
    };
  }
  if (isInteger(to)) return { sql: cast(exact(value).sql, to), type };
  if (isInteger(from)) {
    const whole = decimal(0, false, wholeDigits(from));
    return { sql: cast(sql, whole), type: whole };
  }
  // As in Postgres, a float keeps just the digits that it is sure of.
  const digits = `CAST(printf('%.${from.name === "float4" ? 5 : 14}e', CAST($1 AS DOUBLE)) AS DOUBLE)`;
  return {
    sql: fill(`CASE WHEN NOT isfinite($1) THEN ${fail("A numeric can't be infinite or NaN.")} ELSE ${digits} END`, sql),
    type: quotient,
  };
}

/** Applies a declared length or precision. Only a cast that is asked for cuts a text. */
function limited(value: Value, to: Type, occasion: Occasion): Value {
  const { name, limit } = to;
  if (limit === undefined || occasion === "implicit" || value.text === null) return value;
  if (name === "numeric") {
    const isKept = value.type.scale !== undefined && value.type.scale <= (to.scale ?? 0);
    return { sql: cast(exact(value).sql, to), type: to, plain: isKept ? value.plain : undefined };
  }
  // A value that is sure to fit is stored as it is, so that its lineage is a copy's.
  const own = value.text === undefined && value.type.name === name ? value.type.limit : undefined;
  if (occasion === "assignment" && own !== undefined && (name === "bpchar" ? own === limit : own <= limit))
    return value;
  if (name === "varchar")
    return occasion === "explicit" ? { sql: `left(${value.sql}, ${limit})`, type: to } : shortEnough(value, to, limit);
  if (name === "bpchar") {
    const { sql } = occasion === "explicit" ? value : shortEnough(value, to, limit);
    return { sql: `rpad(${sql}, ${limit}, ' ')`, type: to };
  }
  if (limit >= 6) return value;
  // Postgres rounds half away from the year 2000.
  const [step, start] = [10 ** (6 - limit), name === "time" ? "TIME '00:00'" : `CAST('2000-01-01' AS ${to.engine})`];
  const since = `(epoch_us($1) - epoch_us(${start}))`;
  const rounded = `${start} + to_microseconds((${since} + sign(${since}) * ${step / 2}::BIGINT) // ${step} * ${step})`;
  return {
    sql: fill(
      name === "time"
        ? `CASE WHEN epoch_us($1) >= ${864e8 - step / 2} THEN TIME '24:00' ELSE ${rounded} END`
        : `CASE WHEN isfinite($1) THEN ${rounded} ELSE $1 END`,
      value.sql,
    ),
    type: to,
  };
}

/** What is stored may lose only spaces at its end. */
function shortEnough(value: Value, type: Type, limit: number): Value {
  if (typeof value.text === "string" && value.text.length <= limit) return value;
  const tooLong = fail(`value too long for type ${spelling(type)}(${limit})`);
  return {
    sql: fill(`CASE WHEN length(rtrim($1, ' ')) > ${limit} THEN ${tooLong} ELSE left($1, ${limit}) END`, value.sql),
    type,
  };
}
