/** Loads, their sources, and a project's layout and checks. */

import { LandingService } from "@lakehouse/proto/lakehouse/internal/v1/landing_pb";
import { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { LayoutService } from "@lakehouse/proto/lakehouse/v1/layouts_pb";
import { SourceService } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import { implement, implementPart } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { handOverSources } from "./hand-over.ts";
import { landingHandlers } from "./landing.ts";
import { layoutHandlers } from "./layouts.ts";
import { loadPreparation, loadWork } from "./load-work.ts";
import { sourceState } from "./source-state.ts";
import { sourceHandlers } from "./sources.ts";

export const loading: Feature = {
  serves: (catalog) => [
    implement(SourceService, sourceHandlers(catalog), { callers: ["gateway"] }),
    implement(LayoutService, layoutHandlers(catalog), { callers: ["gateway"] }),
    implement(LandingService, landingHandlers(catalog), { callers: ["ingest"] }),
    implementPart(PlanningService, loadPreparation(catalog), { callers: ["ingest"] }),
  ],
  plans: { load: loadWork },
  cached: [sourceState],
  handOver: handOverSources,
};
