/** Maps each of the engine's types to the Postgres type that carries it on the Postgres wire. */
import { parseType, type SqlType } from "../types.ts";

export interface PostgresType {
  oid: number;
  /** As in `pg_type`. An array's is its element's, after `_`. */
  name: string;
  /** As `format_type` spells it. */
  spelling: string;
  /** -1 if it varies. */
  size: number;
  category: string;
  /** The engine's type for a parameter of this one. Empty if the parameter is left for the statement to cast. */
  cast: string;
  arrayOid: number;
  element?: PostgresType;
}

const scalars = (
  [
    [16, 1000, "bool", "boolean", 1, "B", "BOOLEAN"],
    [17, 1001, "bytea", "bytea", -1, "U", "BLOB"],
    [18, 1002, "char", '"char"', 1, "Z", ""],
    [19, 1003, "name", "name", 64, "S", ""],
    [20, 1016, "int8", "bigint", 8, "N", "BIGINT"],
    [21, 1005, "int2", "smallint", 2, "N", "SMALLINT"],
    [23, 1007, "int4", "integer", 4, "N", "INTEGER"],
    [25, 1009, "text", "text", -1, "S", ""],
    [26, 1028, "oid", "oid", 4, "N", "BIGINT"],
    [114, 199, "json", "json", -1, "U", "JSON"],
    [700, 1021, "float4", "real", 4, "N", "FLOAT"],
    [701, 1022, "float8", "double precision", 8, "N", "DOUBLE"],
    [1042, 1014, "bpchar", "character", -1, "S", ""],
    [1043, 1015, "varchar", "character varying", -1, "S", ""],
    [1082, 1182, "date", "date", 4, "D", "DATE"],
    [1083, 1183, "time", "time without time zone", 8, "D", "TIME"],
    [1114, 1115, "timestamp", "timestamp without time zone", 8, "D", "TIMESTAMP"],
    [1184, 1185, "timestamptz", "timestamp with time zone", 8, "D", "TIMESTAMPTZ"],
    [1186, 1187, "interval", "interval", 16, "T", "INTERVAL"],
    [1266, 1270, "timetz", "time with time zone", 12, "D", "TIMETZ"],
    [1700, 1231, "numeric", "numeric", -1, "N", "DECIMAL"],
    [2206, 2211, "regtype", "regtype", 4, "N", ""],
    [2950, 2951, "uuid", "uuid", 16, "U", "UUID"],
    [3802, 3807, "jsonb", "jsonb", -1, "U", "JSON"],
  ] as const
).map(([oid, arrayOid, name, spelling, size, category, cast]): PostgresType => {
  return { oid, arrayOid, name, spelling, size, category, cast };
});

export const postgresTypes: PostgresType[] = scalars.flatMap((element) => {
  const { arrayOid: oid, name, spelling, cast } = element;
  const array = { oid, name: `_${name}`, spelling: `${spelling}[]`, cast: `${cast || "VARCHAR"}[]` };
  return [element, { ...array, size: -1, category: "A", arrayOid: 0, element }];
});

const byOid = new Map(postgresTypes.map((type) => [type.oid, type]));
const byName = new Map(postgresTypes.map((type) => [type.name, type]));

export const typeWithOid = (oid: number): PostgresType | undefined => byOid.get(oid);
export const typeNamed = (name: string): PostgresType => byName.get(name) as PostgresType;

/** Any other is text, which loses nothing: `TIMESTAMP_NS`, for one, is finer than a Postgres timestamp. */
const carriers = new Map(
  Object.entries({
    bool: ["BOOLEAN"],
    bytea: ["BLOB"],
    int2: ["TINYINT", "UTINYINT", "SMALLINT"],
    int4: ["USMALLINT", "INTEGER"],
    int8: ["UINTEGER", "BIGINT"],
    numeric: ["UBIGINT", "HUGEINT", "UHUGEINT", "BIGNUM", "DECIMAL"],
    float4: ["FLOAT"],
    float8: ["DOUBLE"],
    json: ["JSON"],
    uuid: ["UUID"],
    date: ["DATE"],
    time: ["TIME"],
    timetz: ["TIME WITH TIME ZONE"],
    timestamp: ["TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS"],
    timestamptz: ["TIMESTAMP WITH TIME ZONE"],
    interval: ["INTERVAL"],
  }).flatMap(([carrier, names]) => names.map((name) => [name, carrier])),
);

/** A list of single values is an array. All else that nests is JSON, since a Postgres array can't be ragged. */
export function carrierOf(type: SqlType): PostgresType {
  if (type.kind === "scalar") return typeNamed(carriers.get(type.name) ?? "text");
  const isArray = type.kind === "list" && type.element.kind === "scalar";
  return typeNamed(isArray ? `_${carrierOf(type.element).name}` : "json");
}

/** For a type as DuckDB spells it. Only a decimal has a modifier, which packs its precision and scale. */
export function describeType(spelt: string): { type: PostgresType; modifier: number } {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(spelt) ?? [];
  const modifier = precision ? ((Number(precision) << 16) | Number(scale)) + 4 : -1;
  return { type: carrierOf(parseType(spelt)), modifier };
}
