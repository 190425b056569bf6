/** What the service and its features use to order and run jobs. */
export { jobsFeature } from "./feature.ts";
export { jobMessage } from "./messages.ts";
export { type Counts, cancel, enqueue, type Failure, failureOf, type JobRecord, type Requester } from "./records.ts";
export { isOutage, type JobKind, type Run } from "./run.ts";
export { startRunner } from "./runner.ts";
export { enqueueTurn, whenDue } from "./schedule.ts";
