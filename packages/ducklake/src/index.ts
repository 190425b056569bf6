export { type BranchRef, serializationFailure } from "./branches/branch.ts";
export { commitBranch } from "./branches/commit.ts";
export {
  catchUp,
  type DeleteFile,
  replaceDeleteFile,
  showOnly,
  surveyBranch,
  type WrittenTable,
} from "./branches/files.ts";
export { branchViews, firstBranchId, temporarySchema } from "./branches/layout.ts";
export { asEngine, type BranchWrite, beginTransaction, type Opened, openBranch } from "./branches/open.ts";
export { createBranchRole, dropBranchRole, dropStrayBranchRoles } from "./branches/prepare.ts";
export { type BranchState, readBranch, readBranchShape, transactionWrites } from "./branches/read.ts";
export { temporaryBytes } from "./branches/temporary.ts";
export { dropAbandonedBranches, dropBranchesHolding, freedAtOnce, rollBack } from "./branches/undo.ts";
export { type ChangedFiles, changedFiles, columnChanges, type ThinnedFile } from "./changes.ts";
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
  type CommittedStatement,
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
export { createTableLocks, type Held, keepLocks, type TableLocks } from "./locks.ts";
export { freeOrphans, removeFences } from "./orphans.ts";
export { listPins, oldestVersionOf, type Pin, releasePin, renewPin, takePin } from "./pins.ts";
export { plainFiles } from "./plain-files.ts";
export { type Access, migrateLedger, provisionProject } from "./provision.ts";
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
export type { Role } from "./roles.ts";
export { commitSchemaChange } from "./schema-changes.ts";
export type { ColumnShape, RelationShape, SchemaShape, Shape, TableShape, ViewShape } from "./shape.ts";
export { macroSuffix } from "./shape.ts";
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
