/** Says what hangs on a thing: what would break without it, and who can read a table by way of other things. */

import type { Feature } from "../../core/service/index.ts";
import { dependentApi } from "./handlers.ts";
import { securityApi } from "./security.ts";
import { stoppedWriters } from "./stopped-writers.ts";

export const dependents: Feature = {
  serves: [dependentApi, securityApi],
  stoppedBy: stoppedWriters,
};
