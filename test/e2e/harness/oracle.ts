/** Plain DuckDB in the test's own process, to say what an answer should be. It shares no code with the lake. */
import type { JsonValue } from "@bufbuild/protobuf";
import {
  DuckDBArrayValue,
  DuckDBInstance,
  DuckDBListValue,
  DuckDBMapValue,
  type DuckDBResult,
  DuckDBStructValue,
  type DuckDBType,
  DuckDBTypeId,
  DuckDBUnionValue,
  type DuckDBValue,
} from "@duckdb/node-api";

export interface Answer {
  columns: { name: string; type: string }[];
  rows: JsonValue[][];
}

export interface Oracle {
  /** Runs any number of statements. */
  run(sql: string): Promise<void>;
  /** Any one statement's rows, in the API's JSON form. */
  rows(sql: string): Promise<JsonValue[][]>;
  /** A query's result, in the API's JSON form. */
  query(sql: string): Promise<Answer>;
  close(): void;
}

export async function openOracle(): Promise<Oracle> {
  const offline = { autoinstall_known_extensions: "false", autoload_known_extensions: "false" };
  const instance = await DuckDBInstance.create(":memory:", offline);
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  return {
    run: async (sql) => void (await connection.run(sql)),
    rows: async (sql) => rowsOf(await connection.run(sql)),
    async query(sql) {
      const result = await connection.run(sql);
      const rows = await rowsOf(result);
      // The library spells nested types in its own way, so DuckDB is asked.
      const described = await (await connection.run(`DESCRIBE ${sql}`)).getRows();
      return { columns: result.columnNames().map((name, i) => ({ name, type: String(described[i]?.[1]) })), rows };
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

async function rowsOf(result: DuckDBResult): Promise<JsonValue[][]> {
  const types = result.columnTypes();
  return (await result.getRows()).map((row) => row.map((value, i) => toJson(value, types[i] as DuckDBType)));
}

function toJson(value: DuckDBValue, type: DuckDBType): JsonValue {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return String(value);
    return type.typeId === DuckDBTypeId.FLOAT ? shortestFloat(value) : value;
  }
  if ((value instanceof DuckDBListValue || value instanceof DuckDBArrayValue) && "valueType" in type) {
    return value.items.map((item) => toJson(item, type.valueType));
  }
  if (value instanceof DuckDBStructValue && type.typeId === DuckDBTypeId.STRUCT) {
    const fields = Object.entries(value.entries);
    return Object.fromEntries(fields.map(([name, field]) => [name, toJson(field, type.typeForEntry(name))]));
  }
  if (value instanceof DuckDBMapValue && type.typeId === DuckDBTypeId.MAP) {
    return Object.fromEntries(value.entries.map((entry) => [String(entry.key), toJson(entry.value, type.valueType)]));
  }
  if (value instanceof DuckDBUnionValue && type.typeId === DuckDBTypeId.UNION) {
    return { [value.tag]: toJson(value.value, type.memberTypeForTag(value.tag)) };
  }
  return String(value);
}

/** The number with the fewest digits that is the same 32-bit float. */
function shortestFloat(value: number): number {
  const candidates = Array.from({ length: 9 }, (_, index) => Number(value.toPrecision(index + 1)));
  return candidates.find((candidate) => Object.is(Math.fround(candidate), value)) ?? value;
}
