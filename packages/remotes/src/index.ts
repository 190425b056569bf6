export { type CsvLayout, type CsvOptions, checkCsvTail, columnNames, csvLayout } from "./csv-layout.ts";
export { datasetsIn, partitionsOf, viewName } from "./datasets.ts";
export { remoteFailed } from "./failure.ts";
export { type IcebergClient, namespacePath, openCatalog } from "./iceberg/catalog.ts";
export { commitRequest, creation, type Draft, replacement } from "./iceberg/commits.ts";
export { type DataFile, manifest, manifestList, rowsIn } from "./iceberg/manifests.ts";
export { formerDates, presentOf, type TableMetadata } from "./iceberg/metadata.ts";
export { castForIceberg, fieldIds, fieldsFor } from "./iceberg/schema.ts";
export {
  areaOf,
  isPlain,
  isWithin,
  keyOf,
  type Location,
  overlaps,
  parseLocation,
  spellingsOf,
  urlOf,
} from "./location.ts";
export { type Loss, type Span, suspicionsOf } from "./parquet-losses.ts";
export { partitionFits, partitionType } from "./partition-types.ts";
export { inBucket, unlessSilent } from "./storage.ts";
export { type Compression, compressionOf, endSize, headOf, tailOf } from "./text-ends.ts";
