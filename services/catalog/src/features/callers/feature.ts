/** Tells the services beside catalog who is calling them, and decides who may ask maintenance for what. */

import type { Feature } from "../../core/service/index.ts";
import { callerApi } from "./handlers.ts";

export const callers: Feature = {
  serves: [callerApi],
};
