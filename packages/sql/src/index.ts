export {
  type Alteration,
  type ColumnDefinition,
  type Likeness,
  type PartitionKey,
  printPartitionKey,
} from "./alteration.ts";
export { type Check, countFailures, describeCheck, failingRows } from "./checks.ts";
export type { Action, CommandStatement, Cron, Level, PolicyChange, Privilege, Schedule } from "./commands/actions.ts";
export { withoutPolicyText } from "./commands/rules.ts";
export type { ConstraintDefinition } from "./constraint-definition.ts";
export {
  type CheckConstraint,
  type Constraint,
  checkedRow,
  conditionSql,
  type ForeignKey,
  isKey,
  type Key,
  keyMatch,
  keyPresent,
  nameList,
  printCondition,
  printConstraint,
} from "./constraints.ts";
export { type Conversion, convertLeaves, isDeep, type LeafConversions, variantAsJson } from "./conversions.ts";
export { Cursor, type Name } from "./cursor.ts";
export { defaultEdits } from "./default-uses.ts";
export type { Definition, PointInTime } from "./definition.ts";
export { becomesText, castForDelta, type DeltaField, type DeltaType, deltaField, deltaType } from "./delta-types.ts";
export { keepsFields, partsOf, typeAt } from "./fields.ts";
export { castFor, type TypeSystem, typeFor } from "./foreign-types.ts";
export { inlineRows, nullRow } from "./inline-rows.ts";
export {
  argumentsOf,
  boundNames,
  type Call,
  callAt,
  type Macro,
  type MacroDefinition,
  type ParameterUse,
  subqueriesIn,
  substitute,
} from "./macros.ts";
export { namedTables } from "./named-tables.ts";
export { ordersResult } from "./order.ts";
export type { ColumnUse, Filter, FunctionUse, Outline, Relation, TimeBounds } from "./outline.ts";
export { inlineParameters, matchParameters, type Parameters, placeholders } from "./parameters.ts";
export { parquetScan } from "./parquet-scan.ts";
export { bucketsOf, isOrdered, partitionValue, requireBucketable, validPartitionKeys } from "./partitioning.ts";
export { hasOpenPivot, maxPivotValues, pivotValuesChanged, withPivotValues } from "./pivots.ts";
export { foldName, type Json, quoteName, quoteText, quoteValue } from "./quote.ts";
export { skeletonOf } from "./skeleton.ts";
export { errorAt, maxStatementBytes, positionIn, readSource, type Source, sourceOf, tokenIndexAt } from "./source.ts";
export {
  applyEdits,
  type Edit,
  edited,
  editSpliced,
  insertAt,
  type Piece,
  type Span,
  type Spliced,
  sourceOffset,
  splice,
} from "./splice.ts";
export { splitStatements } from "./split.ts";
export { describeWords, parseStatement, queryWords, type Read, type ShownObject, type Statement } from "./statement.ts";
export { castForDownload, declaredType, downloadedType, storedType, widens } from "./stored-types.ts";
export { endangeredSpace, is, nesting, type Range, type Token, tokenize } from "./tokens.ts";
export {
  type Column,
  distinctColumns,
  type Field,
  mapType,
  parseType,
  printType,
  type SqlType,
  scalar,
} from "./types.ts";
export { parseWrite, type Write, writeVerbs } from "./write.ts";
export { isDefault, queryByName } from "./write-clauses.ts";
export { type OnConflict, type Returning, sourceBefore } from "./write-endings.ts";
export { type Assignment, type WrittenRows, writtenRows } from "./written-rows.ts";
export { conversionEdits, type WrittenColumn } from "./written-values.ts";
