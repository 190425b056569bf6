import { RecipientService } from "@lakehouse/proto/lakehouse/internal/v1/recipients_pb";
import { ShareService } from "@lakehouse/proto/lakehouse/v1/shares_pb";
import { implement } from "@lakehouse/rpc";
import { sharingUrlSettings } from "@lakehouse/runtime";
import type { Feature } from "../../core/service/feature.ts";
import { recipientHandlers } from "./admission.ts";
import { expiringTokens } from "./expiring.ts";
import { exportWork } from "./export-work.ts";
import { handOverShares } from "./hand-over.ts";
import { shareRecipientHandlers } from "./recipients.ts";
import { followSharedTable } from "./records.ts";
import { sharedTableHandlers } from "./shared-tables.ts";
import { shareHandlers } from "./shares.ts";

export const sharing: Feature = {
  settings: sharingUrlSettings,
  serves: (catalog) => [
    implement(
      ShareService,
      { ...shareHandlers(catalog), ...sharedTableHandlers(catalog), ...shareRecipientHandlers(catalog) },
      { callers: ["gateway"] },
    ),
    implement(RecipientService, recipientHandlers(catalog), { callers: ["sharing"] }),
  ],
  plans: { export: exportWork },
  gauges: [expiringTokens],
  followTable: followSharedTable,
  handOver: handOverShares,
};
