/** What a list of tables and a table's own page both say of it. */
import type { Table, TableSize } from "@lakehouse/proto/v1";
import { printPartitionKey } from "@lakehouse/sql";
import { TriangleAlert } from "lucide-react";
import { counted, formatCount } from "../ui/format.ts";
import { Badge } from "../ui/index.ts";

export const partitionLabel = ({ partitioning }: Table): string =>
  partitioning.map((key) => printPartitionKey(key).replaceAll('"', "")).join(", ");

export function Badges({ table }: { table: Table }) {
  return (
    <>
      {table.partitioning.length > 0 && <Badge tone="accent">Partitioned by {partitionLabel(table)}</Badge>}
      {table.filtered && <Badge tone="warning">{table.held ? "Held for you" : "Rows filtered for you"}</Badge>}
      {table.columns.some(({ masked }) => masked) && <Badge tone="warning">Columns masked</Badge>}
    </>
  );
}

/** A table that misses files has no true count, so it shows what was lost. */
export function RowCount({ size }: { size: TableSize | undefined }) {
  if (!size?.missingFiles) return size?.rowCount === undefined ? null : formatCount(size.rowCount);
  return (
    <Badge tone="danger">
      <TriangleAlert />
      Missing files{size.rowsLost !== undefined && `: ${counted(size.rowsLost, "row")} lost`}
    </Badge>
  );
}
