/** Loads, their sources, and a project's layout and checks. */

import type { Feature } from "../../core/service/index.ts";
import { handOverSources } from "./hand-over.ts";
import { landingApi } from "./landing.ts";
import { layoutApi } from "./layouts.ts";
import { loadPreparationApi, loadWork } from "./load-work.ts";
import { sourceState } from "./source-state.ts";
import { sourceApi } from "./sources.ts";

export const loading: Feature = {
  serves: [sourceApi, layoutApi, landingApi, loadPreparationApi],
  plans: { load: loadWork },
  cached: [sourceState],
  handOver: handOverSources,
};
