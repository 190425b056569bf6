import { BIGINT, BOOLEAN, type DuckDBConnection, DuckDBScalarFunction } from "@duckdb/node-api";
import { firstVisit } from "../duckdb/faults/merge.ts";

/** Registers the SQL function `firstVisit`, which keeps one bit for each row. Returns a function that resets it. */
export function trackVisits(connection: DuckDBConnection): () => void {
  const files = new Map<bigint, number[]>();

  function visit(file: bigint, row: number): boolean {
    const words = files.get(file) ?? [];
    files.set(file, words);
    const word = Math.floor(row / 16);
    const seen = words[word] ?? 0;
    words[word] = seen | (1 << (row % 16));
    return words[word] !== seen;
  }

  connection.registerScalarFunction(
    DuckDBScalarFunction.create({
      name: firstVisit,
      parameterTypes: [BIGINT, BIGINT],
      returnType: BOOLEAN,
      volatile: true,
      mainFunction(_, input, output) {
        const file = input.getColumnVector(0);
        const row = input.getColumnVector(1);
        for (let index = 0; index < input.rowCount; index++)
          output.setItem(index, visit(file.getItem(index) as bigint, Number(row.getItem(index))));
        output.flush();
      },
    }),
  );
  return () => files.clear();
}
