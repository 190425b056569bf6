import { ArrangingService } from "@lakehouse/proto/lakehouse/internal/v1/arranging_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { arrangementHandlers } from "./handlers.ts";
import { rewriteWork } from "./rewrite-work.ts";

export const arrangement: Feature = {
  serves: (catalog) => [implement(ArrangingService, arrangementHandlers(catalog), { callers: ["maintenance"] })],
  plans: { rewrite: rewriteWork },
};
