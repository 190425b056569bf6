export { type Caller, describeCaller, mayWrite, named, requireWritingToken } from "./caller.ts";
export { createDriver, type Driver, type StatementRequest, type StatementResult } from "./driver.ts";
