import { UpkeepService } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import { RetentionService } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { upkeepHandlers } from "./handlers.ts";
import { copyRetention } from "./retention.ts";
import { retentionHandlers } from "./retention-handlers.ts";
import { upkeepWork } from "./upkeep-work.ts";

export const upkeep: Feature = {
  serves: (catalog) => [
    implement(RetentionService, retentionHandlers(catalog), { callers: ["gateway"] }),
    implement(UpkeepService, upkeepHandlers(catalog), { callers: ["maintenance"] }),
  ],
  plans: { upkeep: upkeepWork },
  followTable: copyRetention,
};
