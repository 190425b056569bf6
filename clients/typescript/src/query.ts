/** Statements with plain JSON in and out, so that large results skip protobuf. */
import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { type ExecuteStatementRequest, StatementService } from "@lakehouse/proto/v1";
import { routeOf } from "@lakehouse/rest";
import { type CallOptions, type Connection, readJson } from "./connection.ts";

/** A bigint, a date and a number that is not finite are sent as strings. */
export type Parameter = null | boolean | number | bigint | string | Date | Parameter[] | { [name: string]: Parameter };

export interface QueryOptions
  extends CallOptions,
    Partial<Omit<ExecuteStatementRequest, "sql" | "parameters" | `$${string}`>> {
  /** A list for `?` or `$1`, or an object for `$name`. */
  parameters?: Parameter[] | Record<string, Parameter>;
}

export interface QueryResult {
  statementId: string;
  traceId: string;
  columns: { name: string; type: string }[];
  /** Integers of 64 bits or more and decimals are strings. */
  rows: JsonValue[][];
  rowsAffected: number;
  /** The result has more rows than these. */
  truncated: boolean;
  cached: boolean;
  snapshotId: number;
  retries: number;
  warnings: string[];
}

const route = routeOf(StatementService.method.executeStatement);

export async function query(connection: Connection, sql: string, options: QueryOptions = {}): Promise<QueryResult> {
  const { signal, parameters, ...rest } = options;
  const fields = { sql, ...rest, ...(parameters && { parameters: toJsonValue(parameters) }) };
  return readJson<QueryResult>(await connection(route, fields as JsonObject, { signal }));
}

function toJsonValue(value: Parameter): JsonValue {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(toJsonValue);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, toJsonValue(item)]));
}
