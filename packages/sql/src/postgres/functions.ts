/** Postgres's functions for asking about the catalog, as DuckDB's SQL over the caller's own `pg_catalog`. */
import { quoteText, quoteValue } from "../quote.ts";
import { systemOids } from "./catalog-tables.ts";
import { postgresTypes } from "./types.ts";

/** What only the connection knows. */
export interface Connection {
  processId: number;
  searchPath: string[];
  /** By their names in lower case. */
  settings: Record<string, string>;
}

type Template = (args: string[], connection: Connection) => string;

/** The columns are renamed, so that no name in `key` can be taken for one of them. */
function lookUp(query: string, key = "NULL"): string {
  return `(SELECT min(found_value) FROM (${query}) AS found(found_key, found_value) WHERE found_key = (${key}))`;
}

function choose(key: string, choices: [string | number, string | number][]): string {
  const branches = choices.map(([when, then]) => `WHEN ${quoteValue(when)} THEN ${quoteValue(then)}`);
  return `CASE (${key}) ${branches.join(" ")} END`;
}

const relations = "pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace";
const fullName = "n.nspname || '.' || c.relname";
const unquoted = (name: string): string => `lower(replace(${name}, '"', ''))`;

/** Each relation on the search path, unless an earlier schema has its name too. */
function visible({ searchPath }: Connection, list: string): string {
  const place = `list_position(${quoteValue(searchPath)}::VARCHAR[], n.nspname)`;
  return `SELECT ${list} FROM ${relations} QUALIFY ${place} = min(${place}) OVER (PARTITION BY c.relname)`;
}

const typeName = (oid: string): string =>
  choose(
    oid,
    postgresTypes.map(({ oid, spelling }) => [oid, spelling]),
  );

function typeOid(name: string): string {
  const names = postgresTypes.flatMap(({ oid, name, spelling }) => [name, spelling].map((each) => [each, oid]));
  return choose(unquoted(name), names as [string, number][]);
}

function relationOid(name: string, connection: Connection): string {
  const system = Object.entries(systemOids).find(([table]) => [`'${table}'`, `'pg_catalog.${table}'`].includes(name));
  if (system) return String(system[1]);
  if (/^'\d+'$/.test(name)) return name.slice(1, -1);
  const named = `(${visible(connection, "c.relname, c.oid")}) UNION ALL SELECT ${fullName}, c.oid FROM ${relations}`;
  const systemOid = choose(`replace(${name}, 'pg_catalog.', '')`, Object.entries(systemOids));
  return `coalesce(${systemOid}, ${lookUp(named, unquoted(name))})`;
}

/** A cast to one of these types looks a name up, or else prints a number as its name. */
export const referenceTypes: Record<string, Record<"number" | "name", (of: string, on: Connection) => string>> = {
  regclass: { number: relationOid, name: (oid) => lookUp(`SELECT c.oid, ${fullName} FROM ${relations}`, oid) },
  regtype: { number: typeOid, name: typeName },
  regnamespace: {
    number: (name) => lookUp("SELECT nspname, oid FROM pg_catalog.pg_namespace", unquoted(name)),
    name: (oid) => lookUp("SELECT oid, nspname FROM pg_catalog.pg_namespace", oid),
  },
  regproc: { number: (name) => `replace(${name}, 'pg_catalog.', '')`, name: (oid) => `CAST(${oid} AS VARCHAR)` },
};

const description = (oid = "NULL", column = "0"): string =>
  lookUp("SELECT [objoid, objsubid], description FROM pg_catalog.pg_description", `[${oid}, ${column}]`);

/** Read privileges are always true, since the catalog lists only what the caller may read. All others are false. */
const mayRead: Template = (args) => `(upper(${args.at(-1)}) SIMILAR TO '.*(SELECT|USAGE|CONNECT).*')`;

const all = (names: string, template: Template): Record<string, Template> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, template]));

export const catalogFunctions: Record<string, Template> = {
  version: (_, { settings }) => quoteText(`PostgreSQL ${settings.server_version}, in the dialect of DuckDB`),
  pg_backend_pid: (_, { processId }) => String(processId),
  current_setting: ([name = "NULL", missingOk = "false"], { settings }) =>
    `coalesce(${choose(`lower(${name})`, Object.entries(settings))},
      CASE WHEN NOT (${missingOk}) THEN error('There is no setting ' || (${name})) END)`,
  current_schemas: ([implicit = "false"], { searchPath }) =>
    `list_concat(CASE WHEN ${implicit} THEN ['pg_catalog'] END, ${quoteValue(searchPath)})`,
  format_type: ([oid = "NULL", modifier = "NULL"]) =>
    `(${typeName(oid)} || CASE WHEN (${modifier}) >= 4
      THEN concat('(', ((${modifier}) - 4) >> 16, ',', ((${modifier}) - 4) & 65535, ')') ELSE '' END)`,
  to_regtype: ([name = "NULL"]) => typeOid(name),
  to_regclass: ([name = "NULL"], connection) => relationOid(name, connection),
  pg_table_is_visible: ([oid], connection) => `((${oid}) IN (${visible(connection, "c.oid")}))`,
  pg_get_userbyid: ([oid]) => lookUp("SELECT oid, rolname FROM pg_catalog.pg_roles", oid),
  pg_get_viewdef: ([oid]) =>
    lookUp(
      `SELECT c.oid, v.definition FROM ${relations}
       JOIN pg_catalog.pg_views v ON v.schemaname = n.nspname AND v.viewname = c.relname`,
      `CAST(${oid} AS BIGINT)`,
    ),
  pg_get_constraintdef: ([oid]) => lookUp("SELECT oid, condef FROM pg_catalog.pg_constraint", oid),
  pg_get_indexdef: ([oid, column = "0"]) =>
    `${lookUp("SELECT indexrelid, inddefs FROM pg_catalog.pg_index", oid)}[(${column}) + 1]`,
  // No table is a partition of another.
  pg_partition_ancestors: ([oid]) => `unnest([CAST(${oid} AS BIGINT)])`,
  obj_description: ([oid]) => description(oid),
  col_description: ([oid, column]) => description(oid, column),
  pg_get_expr: ([expression]) => `CAST(${expression} AS VARCHAR)`,
  pg_encoding_to_char: () => "'UTF8'",
  pg_my_temp_schema: () => "0",
  pg_get_keywords: () => "(SELECT 'qualify' AS word)",
  quote_ident: ([name]) =>
    `CASE WHEN (${name}) SIMILAR TO '[a-z_][a-z0-9_]*' THEN (${name})
      ELSE '"' || replace(${name}, '"', '""') || '"' END`,
  array_lower: ([list]) => `CASE WHEN len(${list}) > 0 THEN 1 END`,
  array_upper: ([list]) => `nullif(len(${list}), 0)`,
  json_build_object: (args) => `json_object(${args})`,
  _pg_expandarray: ([list]) => `unnest(list_transform(${list}, lambda x, n: {x: x, n: n}))`,
  ...all("has_table_privilege has_any_column_privilege has_schema_privilege has_database_privilege", mayRead),
  ...all("pg_type_is_visible pg_collation_is_visible pg_function_is_visible", () => "true"),
  ...all("pg_is_other_temp_schema pg_is_in_recovery pg_relation_is_publishable", () => "false"),
  // A lake has none of these objects. Sizes are NULL too, because the caller may see only part of a table.
  ...all(
    `pg_get_partkeydef pg_get_ruledef pg_get_serial_sequence pg_get_triggerdef
     pg_get_statisticsobjdef_columns pg_get_function_result pg_get_function_arguments shobj_description`,
    () => "CAST(NULL AS VARCHAR)",
  ),
  ...all("pg_table_size pg_relation_size pg_total_relation_size pg_database_size", () => "CAST(NULL AS BIGINT)"),
};
