export { type GuardedQuery, guardSparkQuery } from "./guard.ts";
export { foldSparkName, sparkName, sparkText } from "./quote.ts";
export { castForSpark, sparkField, sparkReads, sparkScalar } from "./types.ts";
export type { NamedTable } from "./walk.ts";
