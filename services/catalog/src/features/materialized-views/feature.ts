import type { Feature } from "../../core/service/index.ts";
import { viewActions, viewDefinition } from "./actions.ts";
import { viewApi } from "./definitions.ts";
import { handOverViews } from "./hand-over.ts";
import { lagGauges } from "./lag.ts";
import { refreshWork } from "./refresh-work.ts";
import { refreshingApi } from "./refreshing.ts";

export const materializedViews: Feature = {
  serves: [viewApi, refreshingApi],
  actions: viewActions,
  definitionOf: viewDefinition,
  plans: { refresh: refreshWork },
  gauges: lagGauges,
  handOver: handOverViews,
};
