import { is } from "../../tokens.ts";
import type { Reader } from "./reader.ts";
import type { TypeName } from "./tree.ts";

/** SQL's spellings, longest first, with Postgres's own names. */
const spellings: [string, string][] = Object.entries({
  "double precision": "float8",
  "character varying": "varchar",
  "char varying": "varchar",
  "bit varying": "varbit",
  character: "bpchar",
  char: "bpchar",
  smallint: "int2",
  integer: "int4",
  int: "int4",
  bigint: "int8",
  real: "float4",
  decimal: "numeric",
  dec: "numeric",
  boolean: "bool",
});

const intervalFields = ["year", "month", "day", "hour", "minute", "second"];

export function parseTypeName(reader: Reader): TypeName {
  const at = reader.offset;
  let name = "";
  let modifiers: string[] = [];
  let dimensions = 0;
  const text = reader.written(() => {
    if (reader.peek()?.value === "pg_catalog" && is(reader.peek(1), ".")) reader.index += 2;
    const spelling = spellings.find(([phrase]) => reader.accept(phrase));
    name = spelling?.[1] ?? reader.label();
    if (reader.sees("("))
      modifiers = reader.bracketed(() => reader.list(() => reader.written(() => reader.fragment("a number", ","))));
    if (spelling?.[1] === "bpchar" && modifiers.length === 0) modifiers = ["1"];
    if (name === "float") [name, modifiers] = [Number(modifiers[0] ?? 53) <= 24 ? "float4" : "float8", []];
    if (name === "interval") modifiers.push(...parseIntervalFields(reader));
    if (/^time(stamp)?$/.test(name) && !reader.accept("without time zone") && reader.accept("with time zone"))
      name += "tz";
    if (reader.accept("array") && !reader.sees("[")) dimensions++;
    for (; reader.accept("["); dimensions++) {
      if (reader.peek()?.kind === "number") reader.index++;
      reader.expect("]");
    }
  });
  return { at, name, modifiers, dimensions, text };
}

/** Such as DAY or HOUR TO MINUTE. */
export function parseIntervalFields(reader: Reader): string[] {
  const take = (): string[] =>
    intervalFields.filter((field) => reader.sees(field)).filter((field) => reader.accept(field));
  const first = take();
  return first.length > 0 && reader.accept("to") ? [...first, ...take()] : first;
}
