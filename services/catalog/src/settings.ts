import { coreSettings } from "./core/settings.ts";
import * as features from "./features.ts";

/** The core's, and every feature's. */
export const settings: typeof coreSettings = Object.assign(
  { ...coreSettings },
  ...Object.values(features).map((feature) => feature.settings),
);
