/** Backups, and the tables and schemas that are restored from them. */

import type { Feature } from "../../core/service/index.ts";
import { recoveryApi } from "./handlers.ts";
import { restoreWork } from "./restore-work.ts";

export const recovery: Feature = {
  serves: [recoveryApi],
  plans: { restore: restoreWork },
};
