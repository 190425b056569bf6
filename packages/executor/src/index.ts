export { cured } from "./cures.ts";
export { exactParquet } from "./download.ts";
export type { Execution, Transaction } from "./engines.ts";
export { type SparkRunner, startExecutor, type Workshop } from "./executor.ts";
export { removeExports } from "./exports.ts";
export { describeGuarded, positionalNames, queryGuarded } from "./guarded-sql.ts";
export { executionHandlers } from "./handlers.ts";
export { connectionText, type LakeEngineOptions, startLakeEngine, storageSecret, verifyStore } from "./lake-engine.ts";
export { type Result, runRead } from "./read.ts";
