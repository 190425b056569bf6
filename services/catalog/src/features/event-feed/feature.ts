/** The event log, for those who follow it through the API. */

import type { Feature } from "../../core/service/index.ts";
import { feedApi } from "./feed.ts";

export const eventFeed: Feature = {
  serves: [feedApi],
};
