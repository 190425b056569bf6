/** What a read saw, so that it can be replayed. */

import type { Feature } from "../../core/service/index.ts";
import { replayingApi } from "./handlers.ts";

export const provenance: Feature = {
  serves: [replayingApi],
};
