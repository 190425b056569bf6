import { createRequire } from "node:module";

/** The library's decoder drops a byte-order mark from the start of every string that it reads. This one keeps it. */
export function keepByteOrderMarks(): void {
  const accessors = createRequire(import.meta.url)("@duckdb/node-api/lib/vectors/dataAccessors.js");
  accessors.textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
}
