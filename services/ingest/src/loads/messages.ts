/** A load as its caller is told of it. */
import { setTimeout } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { FileRefusal } from "@lakehouse/delimited";
import { type LoadSchema, LoadState } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Caller, mayWrite } from "@lakehouse/statements";
import type { Ingest } from "../ingest.ts";
import { type LoadRow, readLoad } from "./records.ts";

export type LoadMessage = MessageInitShape<typeof LoadSchema>;

export const states: Record<LoadRow["state"], LoadState> = {
  landed: LoadState.LANDED,
  loaded: LoadState.LOADED,
  refused: LoadState.REFUSED,
  duplicate: LoadState.DUPLICATE,
  retracted: LoadState.RETRACTED,
};

export function loadMessage(row: LoadRow, caller: Caller): LoadMessage {
  return {
    id: row.id,
    source: row.source,
    table: row.table_name,
    state: states[row.state],
    fileName: row.file_name,
    path: row.archive_key ?? row.key ?? "",
    sizeBytes: BigInt(row.size),
    checksum: row.checksum ?? "",
    rowCount: BigInt(row.row_count),
    snapshotId: BigInt(row.snapshot_id),
    duplicateOf: row.duplicate_of ?? "",
    sender: row.sender,
    landTime: timestampFromDate(row.landed_at),
    // Only the table's writers see the report, because it can quote values that never reached the table.
    ...(mayWrite(caller, row.target) && { ...row.report, badRowCount: BigInt(row.report.badRowCount ?? 0) }),
  };
}

/** Waits for whichever replica loads the drop. A refusal is the call's error. */
export async function awaitLoad({ database, stopping }: Ingest, id: string, signal: AbortSignal): Promise<LoadRow> {
  for (;;) {
    const row = await readLoad(database, id);
    if (row?.state === "refused") {
      const { findings = [], hint = "", badRowCount } = row.report;
      const kept = `The drop is kept: once its source is mended, retry the load ${id}.`;
      throw new FileRefusal(findings, `${hint} ${kept}`.trim(), badRowCount);
    }
    if (row && row.state !== "landed") return row;
    if (stopping.aborted) throw new LakehouseError("UNAVAILABLE", `The drop has landed, and waits as the load ${id}.`);
    await setTimeout(50, undefined, { signal });
  }
}
