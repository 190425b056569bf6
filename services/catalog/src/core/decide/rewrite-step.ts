import { bucketsOf, type Column, type PartitionKey, requireBucketable, type Spliced } from "@lakehouse/sql";
import type { Place } from "../guard/resolve.ts";
import type { Clustering } from "../store/clustering.ts";
import type { Step } from "./decision.ts";
import { targetOf } from "./targets.ts";

/** For a write with such a step, which cuts its own files: DuckLake would start another at 512 MiB. */
export const uncutFiles = { mergeBytes: 2n ** 52n };

/** Writes a query's rows in the table's arrangement, or the table's own rows in place of its files. */
export function rewriteStep(
  place: Place,
  { columns, partitionKeys = [] }: { columns: Column[]; partitionKeys?: PartitionKey[] },
  { columns: keys, fileBytes }: Clustering,
  rows: { query: Spliced } | { replacedTableId: bigint },
): Step {
  // Another writer may have set the partitioning.
  for (const column of columns)
    if (partitionKeys.some((key) => key.column === column.name && bucketsOf(key))) requireBucketable(column);
  const value = {
    table: targetOf(place),
    columns: columns.map(({ name, type }) => ({ name, type })),
    partitioning: partitionKeys,
    keys,
    fileBytes: BigInt(fileBytes),
    ...rows,
  };
  return { kind: { case: "rewrite", value } };
}
