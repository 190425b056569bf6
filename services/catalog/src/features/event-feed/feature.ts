/** The event log, for those who follow it through the API. */

import { EventFeedService } from "@lakehouse/proto/lakehouse/internal/v1/event_feed_pb";
import { implement } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { feedHandlers } from "./feed.ts";

export const eventFeed: Feature = {
  serves: (catalog) => [implement(EventFeedService, feedHandlers(catalog), { callers: ["gateway"] })],
};
