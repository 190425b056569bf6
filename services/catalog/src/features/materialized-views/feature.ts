import { RefreshingService } from "@lakehouse/proto/lakehouse/internal/v1/refreshing_pb";
import { MaterializedViewService } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { implement, implementPart } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { viewHandlers } from "./definitions.ts";
import { handOverViews } from "./hand-over.ts";
import { refreshWork } from "./refresh-work.ts";
import { refreshingHandlers } from "./refreshing.ts";

export const materializedViews: Feature = {
  serves: (catalog) => [
    implementPart(MaterializedViewService, viewHandlers(catalog), { callers: ["gateway"] }),
    implement(RefreshingService, refreshingHandlers(catalog), { callers: ["maintenance"] }),
  ],
  plans: { refresh: refreshWork },
  handOver: handOverViews,
};
