import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  type DuckDBPreparedStatement,
  type DuckDBType,
  type DuckDBValue,
  INTEGER,
  LIST,
  listValue,
  VARCHAR,
} from "@duckdb/node-api";
import type { Parameters } from "@lakehouse/sql";
import { foldName, type Json } from "@lakehouse/sql";

/** Binds single values and lists of them. */
export function bindParameters(statement: DuckDBPreparedStatement, parameters: Parameters): void {
  for (let index = 1; index <= statement.parameterCount; index++) {
    const value = parameters[foldName(statement.parameterName(index))] ?? null;
    const type = commonType([value].flat());
    const convert = (item: Json): DuckDBValue =>
      type === BIGINT && item !== null ? BigInt(item as number) : (item as DuckDBValue);
    if (value === null) statement.bindNull(index);
    else if (Array.isArray(value)) statement.bindValue(index, listValue(value.map(convert)), LIST(type));
    else statement.bindValue(index, convert(value), type);
  }
}

function commonType(values: Json[]): DuckDBType {
  if (values.some((value) => typeof value === "boolean")) return BOOLEAN;
  const numbers = values.filter((value) => typeof value === "number");
  if (numbers.length === 0) return VARCHAR;
  if (!numbers.every(Number.isSafeInteger)) return DOUBLE;
  return numbers.every((number) => number === (number | 0)) ? INTEGER : BIGINT;
}
