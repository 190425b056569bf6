import { auditExportDuty } from "./audit-export.ts";
import { jobsDuty } from "./jobs/duty.ts";
import type { Duty, Maintenance } from "./maintenance.ts";
import { upkeepDuty } from "./upkeep/duty.ts";
import { viewsDuty } from "./views/duty.ts";

export const duties: ((maintenance: Maintenance) => Duty)[] = [
  jobsDuty, // the records of jobs
  upkeepDuty, // the hourly pass, holds and integrity
  auditExportDuty, // the audit trail, copied to storage
  viewsDuty, // materialized views
];
