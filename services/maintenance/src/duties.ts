import { arrangingDuty } from "./arranging/duty.ts";
import { auditExportDuty } from "./audit-export.ts";
import { backupDuty } from "./backup/duty.ts";
import { deltaDuty } from "./delta/duty.ts";
import { erasureDuty } from "./erasure/duty.ts";
import { jobsDuty } from "./jobs/duty.ts";
import type { Duty, Maintenance } from "./maintenance.ts";
import { mountsDuty } from "./mounts/duty.ts";
import { upkeepDuty } from "./upkeep/duty.ts";
import { viewsDuty } from "./views/duty.ts";

export const duties: ((maintenance: Maintenance) => Duty)[] = [
  jobsDuty, // the records of jobs
  upkeepDuty, // the hourly pass, holds and integrity
  backupDuty, // backups, and tables restored from them
  auditExportDuty, // the audit trail, copied to storage
  mountsDuty, // others' storage and catalogs
  arrangingDuty, // partitioning, clustering and advice
  viewsDuty, // materialized views
  deltaDuty, // published copies
  erasureDuty, // removing rows for good
];
