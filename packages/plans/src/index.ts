export { copiedRowsKey, stagedFileRows } from "./copied-rows.ts";
export { deltaFields, statisticsText } from "./delta-statistics.ts";
export { compare, type Kind, kindOf, readValue, type Value } from "./delta-values.ts";
export {
  type ColumnStatistics,
  type ExportedFile,
  exportPrefix,
  exportsFolder,
  type Manifest,
  manifestKey,
  mayHoldRowsOf,
  sparkFolder,
  stagedCopiesFolder,
  stagedCopyFolder,
  writerOf,
} from "./export-keys.ts";
export { createSeal, type Seal, sealSettings } from "./seal.ts";
export {
  appendedRows,
  changeColumns,
  changeTable,
  committedCatalog,
  datasetView,
  packValues,
  systemTable,
  unpackValues,
  variables,
} from "./values.ts";
