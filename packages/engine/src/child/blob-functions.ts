import { BLOB, blobValue, type DuckDBBlobValue, type DuckDBConnection, DuckDBScalarFunction } from "@duckdb/node-api";

/** Registers these as SQL functions. They are not on the allow-list, so only the executor's own SQL can call them. */
export function defineBlobFunctions(
  connection: DuckDBConnection,
  functions: Record<string, (bytes: Buffer) => Buffer>,
): void {
  for (const [name, apply] of Object.entries(functions)) {
    const definition = DuckDBScalarFunction.create({
      name,
      parameterTypes: [BLOB],
      returnType: BLOB,
      mainFunction(_, input, output) {
        const blobs = input.getColumnValues(0) as (DuckDBBlobValue | null)[];
        for (const [row, blob] of blobs.entries())
          output.setItem(row, blob && blobValue(apply(Buffer.from(blob.bytes))));
        output.flush();
      },
    });
    connection.registerScalarFunction(definition);
  }
}
