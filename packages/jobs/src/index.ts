export { type JobRow, type Jobs, type Lease, openJobs } from "./jobs.ts";
export { leaseSettings } from "./settings.ts";
