import { type DuckDBConnection, type DuckDBListValue, DuckDBScalarFunction, LIST, VARCHAR } from "@duckdb/node-api";
import { callRuntime, runtimeFunction } from "@lakehouse/sql/dialect/runtime";

/** Registers the one SQL function behind which lies what Postgres's dialect needs and the engine lacks. */
export function definePostgresFunction(connection: DuckDBConnection): void {
  const definition = DuckDBScalarFunction.create({
    name: runtimeFunction,
    parameterTypes: [VARCHAR, LIST(VARCHAR)],
    returnType: VARCHAR,
    mainFunction(_, input, output) {
      const names = input.getColumnVector(0);
      const lists = input.getColumnVector(1);
      for (let row = 0; row < input.rowCount; row++) {
        const name = names.getItem(row) as string | null;
        const list = lists.getItem(row) as DuckDBListValue | null;
        output.setItem(row, name === null || list === null ? null : callRuntime(name, list.items as (string | null)[]));
      }
      output.flush();
    },
  });
  connection.registerScalarFunction(definition);
}
