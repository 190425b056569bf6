/** Previews the partitions that a table's rows would make. */
import { buffer } from "node:stream/consumers";
import { type ArrangedTable, RowEncoding } from "@lakehouse/proto/internal";
import type { Call } from "@lakehouse/rpc";
import { bucketsOf, type PartitionKey, partitionValue, quoteName } from "@lakehouse/sql";
import type { Maintenance } from "../maintenance.ts";
import { fileBytesOf } from "./cluster-job.ts";
import { readFiles } from "./files.ts";

/** A partition below this share of the table's file size is tiny. */
const tinyShare = 1 / 8;

/** Runs SQL with the caller's token, so their grants and policies apply. */
export async function runSql({ driver }: Maintenance, project: string, text: string, call: Call): Promise<Buffer> {
  const delivery = { form: { case: "rows", value: { encoding: RowEncoding.JSON } } } as const;
  return buffer((await driver.run({ project, work: { case: "sql", value: { text, delivery } } }, call)).data);
}

export async function previewPartitions(
  maintenance: Maintenance,
  table: ArrangedTable,
  keys: PartitionKey[],
  call: Call,
) {
  // Users may not call DuckLake's bucket hash, but any other hash spreads the rows as evenly.
  const values = keys.map((key) => {
    const column = quoteName("t", key.column);
    return bucketsOf(key) ? `hash(${column}) % ${bucketsOf(key)}` : partitionValue(key, column);
  });
  const sizes = `SELECT count(*) AS n FROM ${quoteName(table.schema, table.table)} AS t GROUP BY (${values})`;
  const text = `SELECT count(*), min(n), median(n), max(n) FROM (${sizes}) WHERE n > 0`;
  const [figures] = JSON.parse(String(await runSql(maintenance, table.project, text, call)));
  const [partitions = 0, ...rows] = (figures as unknown[]).map(Number);

  const files = await readFiles(maintenance.ledger, table);
  const rowBytes = files.bytes / (files.rows + files.deletedRows || 1);
  const [smallestBytes, medianBytes = 0n, largestBytes] = rows.map((count) => BigInt(Math.ceil(count * rowBytes)));
  const warnings = calendarWarnings(keys);
  if (partitions > 1 && medianBytes < fileBytesOf(maintenance, table) * tinyShare) {
    warnings.unshift(
      `The partitions would be tiny: half of the ${partitions.toLocaleString("en-US")} hold at most ` +
        `${medianBytes.toLocaleString("en-US")} bytes. Each needs files of its own, and many small files slow every ` +
        "query. Choose coarser keys, or cluster instead.",
    );
  }
  return { preview: { partitions: BigInt(partitions), smallestBytes, medianBytes, largestBytes }, warnings };
}

const calendar = ["year", "month", "day", "hour"];

function calendarWarnings(keys: PartitionKey[]): string[] {
  return keys.flatMap(({ column, transform }) => {
    const coarser = calendar[calendar.indexOf(transform) - 1];
    if (!coarser || keys.some((key) => key.column === column && key.transform === coarser)) return [];
    return [
      `${transform}(${column}) is the ${transform} of the ${coarser}, so without ${coarser}(${column}) each partition spans every ${coarser}.`,
    ];
  });
}
