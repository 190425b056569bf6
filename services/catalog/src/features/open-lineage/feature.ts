/** Tells an OpenLineage receiver of loads, writes and refreshes. */

import type { Feature } from "../../core/service/index.ts";
import { lineageSettings } from "./settings.ts";
import { openLineageSink } from "./sink.ts";

export const openLineage: Feature = {
  settings: lineageSettings,
  openSink: openLineageSink,
};
