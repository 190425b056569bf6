/** Postgres's functions for asking about the catalog, as DuckDB's SQL over the caller's own `pg_catalog`. */
import { quoteText, quoteValue } from "../quote.ts";
import {
  attributeOf,
  type Connection,
  choose,
  type Kind,
  lookUp,
  objectsOf,
  referenceTypes,
  typeName,
  typeOid,
} from "./references.ts";
import { typeNamed } from "./types.ts";

export type Template = (args: string[], connection: Connection) => string;

const noText: Template = () => "CAST(NULL AS VARCHAR)";
const zero: Template = () => "0";

const description = (oid = "NULL", column = "0"): string =>
  lookUp("SELECT [objoid, objsubid], description FROM pg_catalog.pg_description", `[${oid}, ${column}]`);

const definition = (oid = "NULL", part = "0"): string =>
  lookUp("SELECT [oid, part], definition FROM pg_catalog.pg_lakehouse_definitions", `[${oid}, ${part}]`);

const bytesOf = (oid: string): string => lookUp("SELECT oid, bytes FROM pg_catalog.pg_lakehouse_sizes", oid);

const oidOf = (kind: Kind, given: string | undefined, connection: Connection): string =>
  attributeOf(kind, "oid", given ?? "NULL", connection);

/** A modifier goes before the brackets of an array. */
function formatType([oid = "NULL", modifier = "NULL"]: string[]): string {
  const size = `((${modifier}) - 4)`;
  const numerics = ["numeric", "_numeric"].map((name) => typeNamed(name).oid);
  const limit = `CASE WHEN (${oid}) IN (${numerics}) THEN concat(${size} >> 16, ',', ${size} & 65535) ELSE concat(${size}) END`;
  const brackets = `CASE WHEN ${size} >= 0 THEN '(' || ${limit} || ')' ELSE '' END`;
  return `regexp_replace(${typeName(oid)}, '(\\[\\])?$', ${brackets} || '\\1')`;
}

/** It takes an optional user, the object, `extra` other arguments, and the privileges, any one of which will do. */
function hasPrivilege(kind: Kind, extra = 0): Template {
  return (args, connection) => {
    const [object = "NULL", user] = args.slice(0, -1 - extra).reverse();
    const wanted = `regexp_split_to_array(upper(trim(${args.at(-1)})), ' *, *')`;
    const has = `list_has_any(${attributeOf(kind, "privileges", object, connection)}, ${wanted})`;
    if (!user) return has;
    return `CASE WHEN CAST(${user} AS VARCHAR) = "current_user"() THEN ${has}
      ELSE error('Only your own privileges can be asked for.') END`;
  };
}

/** Each unit serves up to ten of the next. */
function prettySize([bytes = "NULL"]: string[]): string {
  const size = `CAST(${bytes} AS HUGEINT)`;
  const rounded = (power: number): string => `(${size} // ${2 ** (10 * power - 1)} + sign(${size})) // 2`;
  const larger = ["kB", "MB", "GB", "TB"].map(
    (unit, at) => `WHEN abs(${rounded(at + 1)}) < 10240 THEN ${rounded(at + 1)} || ' ${unit}'`,
  );
  return `CASE WHEN abs(${size}) < 10240 THEN ${size} || ' bytes' ${larger.join(" ")} ELSE ${rounded(5)} || ' PB' END`;
}

/**
 * By signature: names with spaces between, the types that they take, and the type that they give. A type after `?` may
 * be left out, and `object` is a name or a number.
 */
export const catalogSignatures: Record<string, Template> = {
  "version() text": (_, { settings }) => quoteText(`PostgreSQL ${settings.server_version} (Lakehouse)`),
  "pg_backend_pid() int4": (_, { processId }) => String(processId),
  "current_setting(text, ?bool) text": ([name = "NULL", missingOk = "false"], { settings }) =>
    `coalesce(${choose(`lower(${name})`, Object.entries(settings))},
      CASE WHEN NOT (${missingOk}) THEN error('There is no setting ' || (${name})) END)`,
  "current_schemas(bool) _name": ([implicit = "false"], { searchPath }) =>
    `list_concat(CASE WHEN ${implicit} THEN ['pg_catalog'] END, ${quoteValue(searchPath)})`,
  "pg_my_temp_schema() oid": (_, connection) => `coalesce(${oidOf("schema", "'pg_temp'", connection)}, 0)`,
  "pg_encoding_to_char(int4) name": ([encoding]) => `CASE WHEN (${encoding}) = 6 THEN 'UTF8' ELSE '' END`,
  "pg_client_encoding getdatabaseencoding() name": () => "'UTF8'",
  "pg_is_in_recovery() bool": () => "false",

  "format_type(oid, int4) text": formatType,
  "to_regtype(text) regtype": ([name = "NULL"]) => typeOid(name),
  "to_regclass(text) regclass": ([name], connection) => oidOf("relation", name, connection),
  "to_regnamespace(text) regnamespace": ([name], connection) => oidOf("schema", name, connection),
  "pg_table_is_visible(oid) bool": ([oid], connection) =>
    `((${oid}) IN (SELECT oid FROM ${objectsOf("relation", connection)} WHERE is_visible))`,
  "pg_type_is_visible pg_collation_is_visible pg_function_is_visible(oid) bool": () => "true",
  "pg_is_other_temp_schema pg_relation_is_publishable(oid) bool": () => "false",
  "pg_get_userbyid(oid) name": ([oid]) => lookUp("SELECT oid, rolname FROM pg_catalog.pg_roles", oid),
  "obj_description(oid, ?text) text": ([oid]) => description(oid),
  "col_description(oid, int4) text": ([oid, column]) => description(oid, column),

  "pg_get_viewdef(object, ?bool) text": ([view], connection) => definition(oidOf("relation", view, connection)),
  "pg_get_constraintdef(oid, ?bool) text": ([oid]) => definition(oid),
  "pg_get_indexdef(oid, ?int4, ?bool) text": ([oid, column]) => definition(oid, column),
  "pg_get_expr(text, oid, ?bool) text": ([expression]) => `CAST(${expression} AS VARCHAR)`,

  "has_table_privilege has_any_column_privilege(?text, object, text) bool": hasPrivilege("relation"),
  "has_column_privilege(?text, object, any, text) bool": hasPrivilege("relation", 1),
  "has_schema_privilege(?text, object, text) bool": hasPrivilege("schema"),
  "has_database_privilege(?text, object, text) bool": hasPrivilege("database"),

  "pg_relation_size pg_table_size pg_total_relation_size(object) int8": ([relation = "NULL"], connection) =>
    bytesOf(referenceTypes.regclass?.number(relation, connection) ?? "NULL"),
  "pg_database_size(object) int8": ([database], connection) => bytesOf(oidOf("database", database, connection)),
  "pg_size_pretty(numeric) text": prettySize,

  // A key's index is only a name, and a lake has none of the other objects.
  "pg_indexes_size pg_stat_get_numscans(object) int8": zero,
  "pg_get_serial_sequence(text, text) text": noText,
  "shobj_description(oid, text) text": noText,
  "pg_get_ruledef pg_get_triggerdef(oid, ?bool) text": noText,
  "pg_get_partkeydef pg_get_statisticsobjdef_columns pg_tablespace_location(oid) text": noText,
  "pg_get_functiondef pg_get_function_result pg_get_function_arguments(oid) text": noText,
  "pg_get_function_identity_arguments(oid) text": noText,
};

export const catalogFunctions: Record<string, Template> = Object.fromEntries(
  Object.entries(catalogSignatures).flatMap(([signature, template]) =>
    signature
      .replace(/\(.*/, "")
      .split(" ")
      .map((name) => [name, template]),
  ),
);
