/** What the core itself serves and runs, in the form of a feature. */

import type { Bus } from "@lakehouse/events";
import type { Seal } from "@lakehouse/plans";
import { EventLogService } from "@lakehouse/proto/lakehouse/internal/v1/event_log_pb";
import { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { LimitService } from "@lakehouse/proto/lakehouse/v1/limits_pb";
import { PolicyService } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { ProjectService } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { implement, implementPart } from "@lakehouse/rpc";
import { expireRecords } from "./audit/retention.ts";
import { busSink } from "./events/sinks.ts";
import { eventLogHandlers } from "./management/event-log.ts";
import { grantHandlers } from "./management/grants.ts";
import { groupHandlers } from "./management/groups.ts";
import { handOverHandlers } from "./management/hand-over.ts";
import { limitHandlers } from "./management/limits.ts";
import { gauges } from "./management/metrics.ts";
import { principalHandlers } from "./management/principals.ts";
import { projectHandlers } from "./management/projects.ts";
import { reachHandlers } from "./management/reach.ts";
import { tablePolicyHandlers } from "./management/table-policies.ts";
import { tagPolicyHandlers } from "./management/tag-policies.ts";
import { tagHandlers } from "./management/tags.ts";
import { tokenHandlers } from "./management/tokens.ts";
import { planningHandlers } from "./planning/handlers.ts";
import type { Feature } from "./service/feature.ts";

export function coreFeature(seal: Seal, bus: Bus): Feature {
  const gateway = { callers: ["gateway"] };
  return {
    serves: (catalog) => [
      implementPart(PlanningService, planningHandlers(catalog, seal), {
        callers: ["gateway", "ingest", "maintenance", "sharing"],
      }),
      implement(EventLogService, eventLogHandlers(catalog), { callers: ["ingest", "maintenance", "sharing"] }),
      implement(
        IdentityService,
        {
          ...principalHandlers(catalog),
          ...groupHandlers(catalog),
          ...tokenHandlers(catalog),
          ...handOverHandlers(catalog),
        },
        gateway,
      ),
      implement(ProjectService, { ...projectHandlers(catalog), ...grantHandlers(catalog) }, gateway),
      implement(
        PolicyService,
        {
          ...tablePolicyHandlers(catalog),
          ...tagHandlers(catalog),
          ...tagPolicyHandlers(catalog),
          ...reachHandlers(catalog),
        },
        gateway,
      ),
      implement(LimitService, limitHandlers(catalog), gateway),
    ],
    tasks: [
      { what: "apply commits", pauseMs: 500, run: ({ commits }) => commits.applyAll() },
      {
        what: "expire old records",
        pauseMs: 60_000,
        firstPauseMs: 0,
        run: ({ database, settings }) => expireRecords(database, settings),
      },
    ],
    gauges,
    openSink: async () => busSink(bus),
  };
}
