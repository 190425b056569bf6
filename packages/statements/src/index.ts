export { type Caller, describeCaller, mayWrite, named, requireWritingToken } from "./caller.ts";
export { createDriver, type Driver, type DriverParts, type StatementRequest, type StatementResult } from "./driver.ts";
