/** Postgres's types, each with the engine's type that holds its values. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { referenceTypes } from "../postgres/references.ts";
import { parseType, printType, type SqlType } from "../types.ts";
import type { TypeName } from "./syntax/tree.ts";

export interface Type {
  /** As in `pg_type`. An array's is its element's, after `_`. `other` is any that only DuckDB has. */
  name: string;
  engine: string;
  element?: Type;
  /** A numeric's decimal places. One without them is a quotient, held as a DOUBLE and good for 15 digits. */
  scale?: number;
  /** A numeric's values don't all show that many places. */
  varies?: boolean;
  /** As declared: a numeric's digits, a text's length, or the places of a time's seconds. */
  limit?: number;
  /** An array's first item has the place 0, as in the vectors of the catalog. */
  startsAtZero?: boolean;
}

const engines: Record<string, string> = {
  bool: "BOOLEAN",
  int2: "SMALLINT",
  int4: "INTEGER",
  int8: "BIGINT",
  float4: "FLOAT",
  float8: "DOUBLE",
  text: "VARCHAR",
  varchar: "VARCHAR",
  bpchar: "VARCHAR",
  name: "VARCHAR",
  unknown: "VARCHAR",
  bytea: "BLOB",
  uuid: "UUID",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMP WITH TIME ZONE",
  interval: "INTERVAL",
  json: "JSON",
  jsonb: "JSON",
  char: "VARCHAR",
  oid: "BIGINT",
  ...Object.fromEntries(Object.keys(referenceTypes).map((name) => [name, "BIGINT"])),
};

export function decimal(scale: number, varies = false, width = 38): Type {
  return { name: "numeric", engine: `DECIMAL(${width},${scale})`, scale, varies };
}

/** What `numeric` without a precision is. A value that doesn't fit it is refused, and never rounded. */
export const anyNumeric = decimal(18, true);
export const quotient: Type = { name: "numeric", engine: "DOUBLE", varies: true };

export const arrayOf = (element: Type): Type => {
  if (element.element) throw unsupported("An array has one dimension.");
  return { name: `_${element.name}`, engine: `${element.engine}[]`, element };
};

export const isVector = ({ name }: Pick<Type, "name">): boolean => name === "int2vector" || name === "oidvector";

/** For a name in `pg_type`, or `quotient`. */
export function typeCalled(name: string): Type {
  if (name.startsWith("_")) return arrayOf(typeCalled(name.slice(1)));
  if (isVector({ name })) return { ...arrayOf(typeCalled(name.replace("vector", ""))), name, startsAtZero: true };
  if (name === "numeric" || name === "quotient") return name === "numeric" ? anyNumeric : quotient;
  if (!Object.hasOwn(engines, name)) throw unsupported(`The type ${name} is not supported.`);
  return { name, engine: engines[name] as string };
}

export const [bool, int4, int8, float8, text, unknown] = ["bool", "int4", "int8", "float8", "text", "unknown"].map(
  typeCalled,
) as [Type, Type, Type, Type, Type, Type];

const duckDbNames: Record<string, string> = { double: "float8", string: "text", blob: "bytea", datetime: "timestamp" };
const onlyDuckDb = /^(u?(tiny|huge)int|u(small|big)int|uinteger|struct|map|variant|geometry|timestamp_(s|ms|ns))$/;

export function declared({ name: given, modifiers, dimensions, text: written }: TypeName): Type {
  if (onlyDuckDb.test(given)) return { name: "other", engine: written };
  if (dimensions > 1) throw unsupported("An array has one dimension.");
  const base = typeCalled(Object.hasOwn(duckDbNames, given) ? (duckDbNames[given] as string) : given);
  const [limit, scale = 0] = modifiers.map(Number);
  const isSized =
    /^(numeric|varchar|bpchar|time|timestamp|timestamptz)$/.test(base.name) &&
    Number.isInteger(limit) &&
    Number.isInteger(scale);
  if (limit !== undefined && !isSized) throw unsupported(`The type ${written} is not supported.`);
  if (base.name === "numeric" && (scale < 0 || scale > Math.min(limit ?? 0, 38)))
    throw unsupported("A numeric has from 0 to 38 decimal places, and at least as many digits.");
  // More digits than the engine has only let in values that it would refuse anyway.
  const type =
    limit === undefined
      ? base
      : { ...(base.name === "numeric" ? decimal(scale, false, Math.min(limit, 38)) : base), limit };
  return dimensions > 0 ? arrayOf(type) : type;
}

const carriers: Record<string, string> = {
  ...Object.fromEntries(
    Object.entries(engines)
      .reverse()
      .map(([name, engine]) => [engine, name]),
  ),
  TINYINT: "int2",
  UTINYINT: "int2",
  USMALLINT: "int4",
  UINTEGER: "int8",
  TIMESTAMP_S: "timestamp",
  TIMESTAMP_MS: "timestamp",
  '"NULL"': "int4",
};

/** For a type as the engine spells it. Where the two engine types differ, the value needs a cast. */
export function fromEngine(spelt: string | SqlType): Type {
  const type = typeof spelt === "string" ? parseType(spelt) : spelt;
  const engine = printType(type);
  if (type.kind === "list" && type.element.kind === "scalar" && fromEngine(type.element).name !== "other")
    return arrayOf(fromEngine(type.element));
  const [, width, scale] = /^DECIMAL\((\d+),\s*(\d+)\)$/.exec(engine) ?? [];
  if (width)
    return engine === anyNumeric.engine
      ? anyNumeric
      : { ...decimal(Number(scale), false, Number(width)), limit: Number(width) };
  if (/^(UBIG|U?HUGE)INT$/.test(engine)) return decimal(0);
  return Object.hasOwn(carriers, engine) ? typeCalled(carriers[engine] as string) : { name: "other", engine };
}

/** Each casts without being asked to those after it. */
const chains = [
  ["int2", "int4", "int8", "numeric", "float4", "float8"],
  ["date", "timestamp", "timestamptz"],
  ["time", "interval"],
  ["json", "jsonb"],
];

export const isInteger = ({ name }: Type): boolean => /^int\d$/.test(name);
export const isFloat = ({ name }: Type): boolean => /^float\d$/.test(name);
export const isNumber = (type: Type): boolean => isInteger(type) || isFloat(type) || type.name === "numeric";
export const isText = ({ name }: Type): boolean => /^(text|varchar|bpchar|name|char)$/.test(name);
/** An object's number, which is read and shown as its name. */
export const isReference = ({ name }: Pick<Type, "name">): boolean => Object.hasOwn(referenceTypes, name);
export const isIdentifier = (type: Pick<Type, "name">): boolean => type.name === "oid" || isReference(type);
export const isQuotient = ({ name, scale }: Type): boolean => name === "numeric" && scale === undefined;

/** How many steps an implicit cast takes. Undefined if there is none. */
export function distance(from: Type, to: string): number | undefined {
  if (from.name === to) return 0;
  if (from.element) return to.startsWith("_") ? distance(from.element, to.slice(1)) : undefined;
  if (isIdentifier({ name: to }) && (isInteger(from) || isIdentifier(from))) return to === "oid" ? 1 : 2;
  if (isText(from)) return to === "text" ? 1 : undefined;
  const chain = chains.find((each) => each.includes(from.name)) ?? [];
  const steps = chain.indexOf(to) - chain.indexOf(from.name);
  return steps > 0 ? steps : undefined;
}

/** The type in which CASE, UNION and their kin hold values of these. */
export function commonType(types: Type[]): Type {
  const known = types.filter(({ name }) => name !== "unknown");
  const [first = text] = known;
  if (known.length > 0 && known.every(({ element }) => element))
    return arrayOf(commonType(known.map(({ element }) => element as Type)));
  // These cast to each other unasked, so the first one stays.
  if (known.length > 0 && known.every(({ name }) => /^(text|varchar|name)$/.test(name)))
    return { ...first, limit: undefined };
  const widest =
    known.find((each) => known.every((other) => distance(other, each.name) !== undefined)) ??
    (known.every(isText) ? first : undefined);
  if (known.length === 0) return text;
  if (!widest) throw mistake(`The types ${[...new Set(known.map(spelling))].join(" and ")} can't be matched.`);
  if (widest.name !== "numeric") return { ...widest, limit: undefined };
  if (known.some(isQuotient)) return quotient;
  const scales = known.map(({ scale = 0 }) => scale);
  const scale = scales.reduce((a, b) => Math.max(a, b));
  const varies = known.some(({ varies }) => varies) || scales.some((each) => each !== scale);
  const whole = known.reduce((most, each) => Math.max(most, wholeDigits(each)), 0);
  return decimal(scale, varies, Math.max(Math.min(whole + scale, 38), 1));
}

export function wholeDigits({ name, engine, scale = 0 }: Type): number {
  return { int2: 5, int4: 10, int8: 19 }[name] ?? Number(/\d+/.exec(engine)?.[0] ?? 38) - scale;
}

/** Its declared length, or its precision and scale, packed as in Postgres's protocol and catalog. -1 with none. */
export function modifierOf({ name, limit, scale = 0, element }: Type): number {
  if (element) return modifierOf(element);
  if (limit === undefined) return -1;
  return name === "numeric" ? ((limit << 16) | scale) + 4 : name.startsWith("time") ? limit : limit + 4;
}

export function spelling({ name, engine, element }: Type): string {
  if (element) return `${spelling(element)}[]`;
  const long = {
    bool: "boolean",
    int2: "smallint",
    int4: "integer",
    int8: "bigint",
    float4: "real",
    float8: "double precision",
    varchar: "character varying",
    bpchar: "character",
    char: '"char"',
    time: "time without time zone",
    timestamp: "timestamp without time zone",
    timestamptz: "timestamp with time zone",
    other: engine,
  };
  return long[name as keyof typeof long] ?? name;
}

/** Postgres would refuse it too. */
export function mistake(message: string, hint?: string): LakehouseError {
  return new LakehouseError("INVALID_STATEMENT", message, { hint });
}

/** Postgres has an answer, which can't be given. */
export function unsupported(message: string, hint?: string): LakehouseError {
  return new LakehouseError("STATEMENT_NOT_ALLOWED", message, { hint });
}
