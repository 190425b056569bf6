/** Backups, and the tables and schemas that are restored from them. */

import { RecoveryService } from "@lakehouse/proto/lakehouse/internal/v1/recovery_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { recoveryHandlers } from "./handlers.ts";
import { restoreWork } from "./restore-work.ts";

export const recovery: Feature = {
  serves: (catalog) => [implement(RecoveryService, recoveryHandlers(catalog), { callers: ["maintenance"] })],
  plans: { restore: restoreWork },
};
