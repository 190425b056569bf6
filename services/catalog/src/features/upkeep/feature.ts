import type { Feature } from "../../core/service/index.ts";
import { upkeepApi } from "./handlers.ts";
import { holdApi } from "./holds.ts";
import { copyRetention } from "./retention.ts";
import { retentionActions, retentionApi, retentionDefinition } from "./retention-handlers.ts";
import { upkeepWork } from "./upkeep-work.ts";

export const upkeep: Feature = {
  serves: [retentionApi, upkeepApi, holdApi],
  actions: retentionActions,
  definitionOf: retentionDefinition,
  plans: { upkeep: upkeepWork },
  followTable: copyRetention,
};
