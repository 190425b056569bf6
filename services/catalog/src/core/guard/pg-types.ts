/** The rows of `pg_type`, and of `pg_proc` for the functions that those name. Drivers tell types apart by them. Pure. */
import { catalogSchemaOid, type PostgresType, postgresTypes } from "@lakehouse/sql/postgres";
import type { Row } from "./built-table.ts";

const directions = ["in", "out", "recv", "send"];
const withUnderscore = /^(json|date|time|interval|numeric|uuid)/;
const preferred = ["bool", "text", "oid", "float8", "timestamptz", "interval"];

function functionsOf({ name, element }: PostgresType): string[] {
  const stem = element ? "array_" : withUnderscore.test(name) ? `${name}_` : name;
  return directions.map((direction) => stem + direction);
}

/** Postgres leaves the numbers from here to 9,999 unused. */
const firstFunctionOid = 8000;
const functionOids = new Map(
  [...new Set(postgresTypes.flatMap(functionsOf))].map((name, index) => [name, firstFunctionOid + index]),
);

export const defaultCollationOid = 100;

export const collationOf = ({ category, element }: PostgresType): number =>
  (element?.category ?? category) === "S" ? defaultCollationOid : 0;

/** How Postgres lays a value out. Tools show it, and derive a column's definition from it. */
export function layoutOf({ name, size, element }: PostgresType): { byval: boolean; align: string; storage: string } {
  const width = name === "uuid" || name === "name" ? 1 : (element?.size ?? size);
  const isWide = width >= 8 && width <= 16 && element?.name !== "uuid";
  return {
    byval: size > 0 && size <= 8,
    align: isWide ? "d" : size > 0 && width <= 2 ? (width === 1 ? "c" : "s") : "i",
    storage: name === "numeric" ? "m" : size < 0 ? "x" : "p",
  };
}

export function typeRows(): Row[] {
  return postgresTypes.map((type) => {
    const { oid, name, size, category, arrayOid, element } = type;
    const [typinput, typoutput, typreceive, typsend] = functionsOf(type).map((each) => functionOids.get(each));
    const { byval, align, storage } = layoutOf(type);
    return {
      oid,
      typname: name,
      typnamespace: catalogSchemaOid,
      typlen: size,
      typbyval: byval,
      typtype: "b",
      typcategory: category,
      typispreferred: preferred.includes(name),
      typisdefined: true,
      typdelim: ",",
      typelem: element?.oid,
      typarray: arrayOid,
      typinput,
      typoutput,
      typreceive,
      typsend,
      typalign: align,
      typstorage: storage,
      typtypmod: -1,
      typcollation: collationOf(type),
    };
  });
}

export function functionRows(): Row[] {
  return [...functionOids].map(([proname, oid]) => ({ oid, proname, pronamespace: catalogSchemaOid, prokind: "f" }));
}
