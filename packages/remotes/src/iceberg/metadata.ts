/** What is used of an Iceberg table's metadata. The rest is kept as it came. Pure. */
import { z } from "zod";

/** A number, or the exact digits of one. */
const long = z.unknown();

export const tableMetadata = z.looseObject({
  "format-version": z.number(),
  "table-uuid": z.string().optional(),
  location: z.string(),
  "last-column-id": z.number(),
  "last-sequence-number": z.number().optional(),
  "current-snapshot-id": long.optional(),
  snapshots: z.array(z.looseObject({ "snapshot-id": long, "manifest-list": z.string().optional() })).optional(),
});

export type TableMetadata = z.infer<typeof tableMetadata>;

/** The table with no snapshot but its current one, and nothing else that names a file. */
export function presentOf(metadata: TableMetadata): TableMetadata {
  const { refs: _, statistics: __, "partition-statistics": ___, ...rest } = metadata;
  const current = JSON.stringify(metadata["current-snapshot-id"]);
  const snapshots = metadata.snapshots?.filter((snapshot) => JSON.stringify(snapshot["snapshot-id"]) === current);
  return { ...rest, snapshots: snapshots ?? [], "metadata-log": [], "snapshot-log": [] };
}
