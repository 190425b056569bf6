import { PublishingService } from "@lakehouse/proto/lakehouse/internal/v1/publishing_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { publishingHandlers } from "./handlers.ts";
import { publishWork } from "./publish-work.ts";
import { copyPublication } from "./records.ts";

export const publishing: Feature = {
  serves: (catalog) => [implement(PublishingService, publishingHandlers(catalog), { callers: ["maintenance"] })],
  plans: { publish: publishWork },
  followTable: copyPublication,
};
