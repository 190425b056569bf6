export { type Comparison, compareFiles, type Finding } from "./compare-files.ts";
export { cutHistory } from "./cut-history.ts";
export {
  filesToMerge,
  type Holed,
  holedFiles,
  inlinedRows,
  liveFileCount,
  type Mergeable,
  mergeableFiles,
  tableSizes,
} from "./file-survey.ts";
export { deleteFreedFiles, markFreedFiles } from "./freed-files.ts";
export {
  type Commit,
  commitsAfter,
  metadataSchema,
  metadataSchemaName,
  newestSnapshot,
  reshapedBetween,
  type Snapshot,
  snapshotAtTime,
  snapshotBefore,
  snapshotById,
  snapshotFrom,
} from "./ledger.ts";
export { unknownFiles, withListing } from "./listing.ts";
export { createTableLocks, type Held, type TableLocks } from "./locks.ts";
export { freeOrphans, removeFences } from "./orphans.ts";
export { listPins, oldestVersionOf, type Pin, releasePin, renewPin, takePin } from "./pins.ts";
export { plainFiles } from "./plain-files.ts";
export { type Access, migrateLedger, provisionProject, type Role } from "./provision.ts";
export { pruneReceipts, pruneSnapshots } from "./prune.ts";
export { beat, beatMs, leave, orderPurge, type Purges, purgeProgress } from "./purges.ts";
export { mainSchema, readShape } from "./read-shape.ts";
export {
  type Attempt,
  type ColumnRules,
  type CommitNote,
  closeAttempt,
  type ExactFile,
  isLedgerRefusal,
  printCommitNote,
  type Receipt,
  receiptForKey,
  receiptsOf,
} from "./receipts.ts";
export {
  deleteDeadInlinedRows,
  filesWithRemnants,
  foldersNamed,
  forgetStaleBounds,
  type RemnantFile,
} from "./remnants.ts";
export { anyRescaled } from "./rescaled.ts";
export { commitSchemaChange } from "./schema-changes.ts";
export type { ColumnShape, RelationShape, SchemaShape, Shape, TableShape, ViewShape } from "./shape.ts";
export {
  type SnapshotFile,
  type StoredColumn,
  snapshotColumn,
  snapshotFiles,
  storedColumns,
} from "./snapshot-files.ts";
export { countHiddenStandbys, followStandbys } from "./standbys.ts";
export { dataPath, foldersOf, namesGivenUp, type StoredTable, storedTables } from "./stored-tables.ts";
export { followTableVersions, listedChanges, type Versions } from "./table-versions.ts";
export { refuseTemplateTokens, templateToken, tokenInValue } from "./template-tokens.ts";
