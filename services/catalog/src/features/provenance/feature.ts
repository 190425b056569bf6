/** What a read saw, so that it can be replayed. */

import { ReplayingService } from "@lakehouse/proto/lakehouse/internal/v1/replaying_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { replayingHandlers } from "./handlers.ts";

export const provenance: Feature = {
  serves: (catalog) => [implement(ReplayingService, replayingHandlers(catalog), { callers: ["gateway"] })],
};
