export { candidatesFor, type Wanted } from "./candidates.ts";
export type { Cell, SourceColumn } from "./column.ts";
export { explain } from "./notes.ts";
export { parseReadOptions, type ReadOptions } from "./read-options.ts";
export { checked, type Reading } from "./reading.ts";
export { type Holder, strictReading, strictTypes, survivesDouble } from "./strict.ts";
export { type Aggregate, findDoubts, survey } from "./survey.ts";
export { contenders, startTrial, type Trial } from "./trial.ts";
export { chooseReadings } from "./verdict.ts";
