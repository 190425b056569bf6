import { sharingUrlSettings } from "@lakehouse/runtime";
import type { Feature } from "../../core/service/index.ts";
import { recipientApi } from "./admission.ts";
import { expiringTokens } from "./expiring.ts";
import { exportWork } from "./export-work.ts";
import { handOverShares } from "./hand-over.ts";
import { shareRecipientApi } from "./recipients.ts";
import { followSharedTable } from "./records.ts";
import { sharedTableApi } from "./shared-tables.ts";
import { shareApi } from "./shares.ts";

export const sharing: Feature = {
  settings: sharingUrlSettings,
  serves: [shareApi, sharedTableApi, shareRecipientApi, recipientApi],
  plans: { export: exportWork },
  gauges: [expiringTokens],
  followTable: followSharedTable,
  handOver: handOverShares,
};
