export { isDecimalWrittenRight } from "./binary-decimals.ts";
export { ignoredDefaults, ignoredNotNulls, isNullByValue } from "./column-rules.ts";
export { hasOddConstant } from "./constants.ts";
export type { Diagnosis } from "./diagnosis.ts";
export { declareVariants, exactOptions, exactValue, variantsAmong } from "./exact-parquet.ts";
export { explainRefusedCommit } from "./failed-definitions.ts";
export { ignoreInliningLimits } from "./inlining.ts";
export { nearestFloatsInRows } from "./literals.ts";
export { cardinalityEdits, changedTwice } from "./merge.ts";
export { unsoundOptimizers } from "./optimizer.ts";
export { fieldIds, fieldsOf } from "./parquet-schema.ts";
export { allShortcuts, filterShortcuts, type Reads, skippedAfter } from "./scans.ts";
export {
  alarms,
  chooseStandIns,
  fromStandIns,
  holdsStandIn,
  type Kind,
  mayHold,
  readStandIns,
  type StandIns,
  toStandIns,
} from "./stand-ins.ts";
export { summarizedAverage } from "./sums.ts";
export { explainUnstorable } from "./unstorable-values.ts";
export { refuseClashingKeys, refuseReservedName, refuseUnusableColumn } from "./unusable-definitions.ts";
export { encodeVariant } from "./variant-encoding.ts";
