/** What the core itself serves and runs, in the form of a feature. */

import type { Bus } from "@lakehouse/events";
import type { Seal } from "@lakehouse/plans";
import { expireRecords } from "./audit/retention.ts";
import { busSink } from "./events/sinks.ts";
import { eventLogApi } from "./management/event-log.ts";
import { grantActions } from "./management/grant-actions.ts";
import { grantApi } from "./management/grants.ts";
import { groupApi } from "./management/groups.ts";
import { handOverApi } from "./management/hand-over.ts";
import { limitApi } from "./management/limits.ts";
import { gauges } from "./management/metrics.ts";
import { policyActions } from "./management/policy-actions.ts";
import { principalApi } from "./management/principals.ts";
import { projectApi } from "./management/projects.ts";
import { reachApi } from "./management/reach.ts";
import { requestKeyApi } from "./management/request-keys.ts";
import { tablePolicyApi } from "./management/table-policies.ts";
import { tagPolicyApi } from "./management/tag-policies.ts";
import { tagApi } from "./management/tags.ts";
import { tokenApi } from "./management/tokens.ts";
import { grantsView, policiesView, tagsView } from "./management/views.ts";
import { planningApi } from "./planning/handlers.ts";
import type { Feature } from "./service/index.ts";
import { expireKeys } from "./service/request-keys.ts";
import { systemViewsView } from "./service/system-view.ts";

export function coreFeature(seal: Seal, bus: Bus): Feature {
  return {
    serves: [
      planningApi(seal),
      eventLogApi,
      requestKeyApi,
      principalApi,
      groupApi,
      tokenApi,
      handOverApi,
      projectApi,
      grantApi,
      tablePolicyApi,
      tagApi,
      tagPolicyApi,
      reachApi,
      limitApi,
    ],
    actions: { ...grantActions, ...policyActions },
    views: [systemViewsView, grantsView, policiesView, tagsView],
    tasks: [
      { what: "apply commits", pauseMs: 500, run: ({ commits }) => commits.applyAll() },
      { what: "expire idempotency keys", pauseMs: 60_000, run: expireKeys },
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
