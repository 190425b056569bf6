import { arrangementFeature } from "./arrangement/feature.ts";
import { auditExportFeature } from "./audit-export.ts";
import { backupFeature } from "./backup/feature.ts";
import { deltaFeature } from "./delta/feature.ts";
import { erasureFeature } from "./erasure/feature.ts";
import { jobsFeature } from "./jobs/index.ts";
import type { Feature, Maintenance } from "./maintenance.ts";
import { materializedViewsFeature } from "./materialized-views/feature.ts";
import { mountsFeature } from "./mounts/feature.ts";
import { upkeepFeature } from "./upkeep/feature.ts";

export const features: ((maintenance: Maintenance) => Feature)[] = [
  jobsFeature, // the records of jobs
  upkeepFeature, // the hourly pass, holds and integrity
  backupFeature, // backups, and tables restored from them
  auditExportFeature, // the audit trail, copied to storage
  mountsFeature, // others' storage and catalogs
  arrangementFeature, // partitioning, clustering and advice
  materializedViewsFeature, // materialized views
  deltaFeature, // published copies
  erasureFeature, // removing rows for good
];
