export type { Touched } from "./duckdb/bound-plan.ts";
export { isDiskFull, unfinishedFile } from "./duckdb/errors.ts";
export {
  allowedFunctions,
  allowedTableFunctions,
  builtInViews,
  identityNames,
  lakeScanNames,
  orderSensitiveNames,
  statisticsReaders,
  volatileNames,
} from "./duckdb/functions.ts";
export { loggedDownloads, reportDownloads } from "./duckdb/http-log.ts";
export { throughBoth } from "./duckdb/lineage/flow.ts";
export { type DerivationKind, markedColumn, type Trace, type TraceRequest } from "./duckdb/lineage/trace.ts";
export { dispensableOptimizers } from "./duckdb/optimizers.ts";
export {
  findCutColumns,
  hasNanoseconds,
  int96Parts,
  nanosecondFields,
  unmarkNanoseconds,
} from "./duckdb/parquet-nanoseconds.ts";
export { type Engine, startEngine, within } from "./engine.ts";
export { EngineError, isEngineError } from "./engine-error.ts";
export { explainFailure } from "./failure.ts";
export { createEnginePool, type EnginePool, type Purpose } from "./pool.ts";
