/** Tells the services beside catalog who is calling them, and decides who may ask maintenance for what. */

import { CallerService } from "@lakehouse/proto/lakehouse/internal/v1/callers_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { callerHandlers } from "./handlers.ts";

export const callers: Feature = {
  serves: (catalog) => [implement(CallerService, callerHandlers(catalog), { callers: ["ingest", "maintenance"] })],
};
