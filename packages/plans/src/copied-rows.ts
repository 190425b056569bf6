/** Where the rows of a COPY FROM STDIN wait for their write. */
import { variables } from "./values.ts";

/** Under the project's root. */
export function copiedRowsKey(stagingId: string): string {
  if (!/^[\da-f-]{36}$/.test(stagingId)) throw new Error("A staged file is named by a UUID.");
  return `_system/staging/copy-${stagingId}.parquet`;
}

/** SQL for the rows of a write's staged file. */
export const stagedFileRows = `read_parquet(getvariable('${variables.stagedFile}'), hive_partitioning = false)`;
