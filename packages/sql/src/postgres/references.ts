/** Finds objects of the catalog by name or by number, in DuckDB's SQL over the caller's own `pg_catalog`. */
import { quoteValue } from "../quote.ts";
import { systemOids } from "./catalog-tables.ts";
import { postgresTypes } from "./types.ts";

/** What only the connection knows. */
export interface Connection {
  processId: number;
  searchPath: string[];
  /** By their names in lower case. */
  settings: Record<string, string>;
}

/** The columns are renamed, so that no name in `key` can be taken for one of them. */
export function lookUp(query: string, key = "NULL"): string {
  return `(SELECT min(found_value) FROM (${query}) AS found(found_key, found_value) WHERE found_key = (${key}))`;
}

/** Not a CASE, whose operand the engine would copy for each branch. */
export function choose(key: string, choices: [string | number, string | number][]): string {
  const [keys, values] = [0, 1].map((side) => quoteValue(choices.map((choice) => choice[side] ?? null)));
  return `${values}[list_position(${keys}, ${key})]`;
}

export const quotedIfNeeded = (name: string): string =>
  `CASE WHEN regexp_full_match(${name}, '[a-z_][a-z0-9_]*') THEN (${name})
    ELSE '"' || replace(${name}, '"', '""') || '"' END`;

export type Kind = "relation" | "schema" | "database";

/** A relation `is_visible` if it is the first of its name on the search path. Other objects always are. */
export function objectsOf(kind: Kind, { searchPath }: Connection): string {
  const place = `list_position(${quoteValue(["pg_catalog", "pg_temp", ...searchPath])}, schema_name)`;
  const isFirst = `coalesce(${place} = min(${place}) OVER (PARTITION BY name), schema_name IS NULL)`;
  return `(SELECT *, ${isFirst} AS is_visible FROM pg_catalog.pg_lakehouse_objects WHERE kind = '${kind}')`;
}

const folded = (name: string): string => `lower(regexp_replace(CAST(${name} AS VARCHAR), ' *([.]) *|"', '\\1', 'g'))`;

/** One column of the object that has this name or number. NULL if the caller sees none. */
export function attributeOf(kind: Kind, column: string, given: string, connection: Connection): string {
  const names = `[CAST(oid AS VARCHAR), CASE WHEN is_visible THEN name END, schema_name || '.' || name,
    current_database() || '.' || schema_name || '.' || name]`;
  return lookUp(`SELECT lower(unnest(${names})), ${column} FROM ${objectsOf(kind, connection)}`, folded(given));
}

function required(kind: string, found: string, name: string): string {
  return `coalesce(${found}, CASE WHEN (${name}) IS NOT NULL THEN error('${kind} "' || (${name}) || '" does not exist') END)`;
}

/** A number stands for itself, whether or not an object has it. */
const numberOf = (kind: string, found: string, name: string): string =>
  required(kind, `coalesce(TRY_CAST(${name} AS BIGINT), ${found})`, name);

const nameOf = (found: string, oid: string): string =>
  `coalesce(${found}, CASE WHEN (${oid}) = 0 THEN '-' ELSE CAST(${oid} AS VARCHAR) END)`;

/** Types that an expression can have or a client can ask after, but that no column of a result has. */
const unlistedTypes = Object.entries({
  int2vector: 22,
  regproc: 24,
  oidvector: 30,
  unknown: 705,
  regclass: 2205,
  record: 2249,
  trigger: 2279,
  event_trigger: 3838,
  regnamespace: 4089,
});

const typeSpellings = new Map([
  ...postgresTypes.map(({ oid, spelling }) => [oid, spelling] as const),
  ...unlistedTypes.map(([name, oid]) => [oid, name] as const),
]);

/** By each of their names, without quotes. */
export const typeOids = new Map([
  ...postgresTypes.flatMap(({ oid, name, element }) =>
    [name, ...(element ? [`${element.name}[]`] : [])].map((each) => [each, oid] as const),
  ),
  ...[...typeSpellings].map(([oid, spelling]) => [spelling.replaceAll('"', ""), oid] as const),
  ...Object.entries({ int: 23, decimal: 1700, float: 701 }),
]);

export const typeName = (oid: string): string => choose(oid, [...typeSpellings]);

export const typeOid = (name: string): string =>
  choose(`regexp_replace(${folded(name)}, '^pg_catalog[.]|[(].*[)]', '', 'g')`, [...typeOids]);

function relationOid(name: string, connection: Connection): string {
  // Clients compare with these in the conditions of outer joins, where the engine takes no subquery.
  const system = Object.entries(systemOids).find(([table]) => [`'${table}'`, `'pg_catalog.${table}'`].includes(name));
  return system ? String(system[1]) : numberOf("relation", attributeOf("relation", "oid", name, connection), name);
}

function relationName(oid: string, connection: Connection): string {
  const printed = `concat(CASE WHEN NOT is_visible THEN schema_name || '.' END, ${quotedIfNeeded("name")})`;
  return nameOf(lookUp(`SELECT oid, ${printed} FROM ${objectsOf("relation", connection)}`, oid), oid);
}

/** A cast to one of these types looks a name up, or else prints a number as its name. */
export const referenceTypes: Record<string, Record<"number" | "name", (of: string, on: Connection) => string>> = {
  regclass: { number: relationOid, name: relationName },
  regtype: { number: (name) => numberOf("type", typeOid(name), name), name: (oid) => nameOf(typeName(oid), oid) },
  regnamespace: {
    number: (name, connection) => numberOf("schema", attributeOf("schema", "oid", name, connection), name),
    name: (oid) => nameOf(lookUp("SELECT oid, nspname FROM pg_catalog.pg_namespace", oid), oid),
  },
  regproc: {
    number(name) {
      const found = lookUp("SELECT proname, oid FROM pg_catalog.pg_proc", `replace(${name}, 'pg_catalog.', '')`);
      return numberOf("function", found, name);
    },
    name: (oid) => nameOf(lookUp("SELECT oid, proname FROM pg_catalog.pg_proc", oid), oid),
  },
};
