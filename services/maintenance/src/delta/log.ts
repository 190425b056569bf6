/** Delta's log, at the first version of its reader protocol, which every reader has. Pure. */

import { deltaFields, type ExportedFile, statisticsText } from "@lakehouse/plans";
import type { CopyContent } from "@lakehouse/proto/internal";

export const protocol = { minReaderVersion: 1, minWriterVersion: 2 };
export const logFolder = "_delta_log/";
export const lastCheckpointName = `${logFolder}_last_checkpoint`;

const numbered = (version: number): string => logFolder + String(version).padStart(20, "0");
export const entryName = (version: number): string => `${numbered(version)}.json`;
export const checkpointName = (version: number): string => `${numbered(version)}.checkpoint.parquet`;

/** Undefined for a name that is neither an entry nor a checkpoint. */
export function versionIn(name: string): number | undefined {
  const digits = /^_delta_log\/(\d{20})\./.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The prefix tells our data files from those that another writer has put in the folder. */
export const dataFilePrefix = (copyId: string): string => `part-${copyId}-`;

export type Metadata = ReturnType<typeof metadataOf>;
export type Add = ReturnType<typeof addOf>;

export function metadataOf(id: string, content: CopyContent, partitionColumns: string[]) {
  const retention = `interval ${content.retentionDays} days`;
  return {
    id,
    description: content.comment || null,
    format: { provider: "parquet", options: {} },
    schemaString: JSON.stringify({ type: "struct", fields: deltaFields(content.columns) }),
    partitionColumns,
    configuration: { "delta.deletedFileRetentionDuration": retention, "delta.logRetentionDuration": retention },
  };
}

/** Delta reads an empty partition value as NULL, and its readers know only the years 1 to 9999. */
export function fitsPartitions({ partition = {} }: ExportedFile, { columns }: CopyContent): boolean {
  const isDate = (column: string): boolean => columns.some(({ name, type }) => name === column && type === "DATE");
  return Object.entries(partition).every(
    ([column, value]) =>
      value === null ||
      (isDate(column) ? /^\d{4}-\d\d-\d\d$/.test(value) : value !== "" && value !== "__HIVE_DEFAULT_PARTITION__"),
  );
}

export function addOf(path: string, file: ExportedFile, content: CopyContent, now: number) {
  const { size, partition = {} } = file;
  // A partition's column has no statistics.
  const columns = file.columns.map((each, index) =>
    Object.hasOwn(partition, content.columns[index]?.name ?? "") ? null : each,
  );
  const stats = statisticsText({ ...file, columns }, deltaFields(content.columns));
  return { path, partitionValues: partition, size, modificationTime: now, dataChange: true, stats };
}

export interface Entry {
  copyId: string;
  snapshotId: number;
  /** Absent if it only appends. */
  metadata?: Metadata;
  added: Add[];
  removed: string[];
}

export function entryText({ copyId, snapshotId, metadata, added, removed }: Entry, timestamp: number): string {
  const operationParameters = { mode: metadata ? "Overwrite" : "Append" };
  const lakehouse = { copyId, snapshotId };
  return linesOf([
    { commitInfo: { timestamp, operation: "WRITE", operationParameters, engineInfo: "Lakehouse", lakehouse } },
    ...(metadata ? [{ protocol }, { metaData: metadata }] : []),
    ...removed.map((path) => ({ remove: { path, deletionTimestamp: timestamp, dataChange: true } })),
    ...added.map((add) => ({ add })),
  ]);
}

export function isEntryOf(copyId: string, text: string): boolean {
  return !!text.split("\n", 1)[0]?.includes(`"lakehouse":{"copyId":"${copyId}"`);
}

export function linesOf(actions: object[]): string {
  return actions.map((action) => `${JSON.stringify(action)}\n`).join("");
}
