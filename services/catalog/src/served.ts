/** Every gRPC service that catalog implements, and who may call it. */

import type { Seal } from "@lakehouse/plans/seal";
import { ArrangingService } from "@lakehouse/proto/lakehouse/internal/v1/arranging_pb";
import { AuditExportService } from "@lakehouse/proto/lakehouse/internal/v1/audit_export_pb";
import { CallerService } from "@lakehouse/proto/lakehouse/internal/v1/callers_pb";
import { ErasingService, ErasureTaskService } from "@lakehouse/proto/lakehouse/internal/v1/erasing_pb";
import { EventLogService } from "@lakehouse/proto/lakehouse/internal/v1/event_log_pb";
import { LandingService } from "@lakehouse/proto/lakehouse/internal/v1/landing_pb";
import { LoginService } from "@lakehouse/proto/lakehouse/internal/v1/login_pb";
import { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { PublishingService } from "@lakehouse/proto/lakehouse/internal/v1/publishing_pb";
import { RecipientService } from "@lakehouse/proto/lakehouse/internal/v1/recipients_pb";
import { RecoveryService } from "@lakehouse/proto/lakehouse/internal/v1/recovery_pb";
import { RefreshingService } from "@lakehouse/proto/lakehouse/internal/v1/refreshing_pb";
import { ReplayingService } from "@lakehouse/proto/lakehouse/internal/v1/replaying_pb";
import { UpkeepService } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { LayoutService } from "@lakehouse/proto/lakehouse/v1/layouts_pb";
import { LimitService } from "@lakehouse/proto/lakehouse/v1/limits_pb";
import { MaterializedViewService } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { MountService } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { PolicyService } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { ProjectService } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { QuestionService } from "@lakehouse/proto/lakehouse/v1/questions_pb";
import { SavedQueryService } from "@lakehouse/proto/lakehouse/v1/saved_queries_pb";
import { SecretService } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import { ShareService } from "@lakehouse/proto/lakehouse/v1/shares_pb";
import { SourceService } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import { HistoryService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { TableService } from "@lakehouse/proto/lakehouse/v1/tables_pb";
import { RetentionService } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { type Implementation, implement } from "@lakehouse/rpc/server";
import { arrangingHandlers } from "./arranging/handlers.ts";
import { exportHandlers } from "./audit/export.ts";
import { auditHandlers, historyHandlers } from "./audit/handlers.ts";
import type { Catalog } from "./catalog.ts";
import { erasingHandlers } from "./erasure/handlers.ts";
import { erasureTaskHandlers } from "./erasure/tasks.ts";
import { eventLogHandlers } from "./events/handlers.ts";
import { callerHandlers } from "./identity/callers.ts";
import { groupHandlers } from "./identity/groups.ts";
import { handOverHandlers } from "./identity/hand-over.ts";
import { principalHandlers } from "./identity/principals.ts";
import { tokenHandlers } from "./identity/tokens.ts";
import { limitHandlers } from "./limits/handlers.ts";
import { landingHandlers } from "./loading/landing.ts";
import { layoutHandlers } from "./loading/layouts.ts";
import { sourceHandlers } from "./loading/sources.ts";
import { viewHandlers } from "./materialized/definitions.ts";
import { refreshingHandlers } from "./materialized/refreshing.ts";
import { remoteHandlers } from "./mounts/remotes.ts";
import { planningHandlers } from "./planning/handlers.ts";
import { reachHandlers } from "./policies/reach.ts";
import { tablePolicyHandlers } from "./policies/table-policies.ts";
import { tagPolicyHandlers } from "./policies/tag-policies.ts";
import { tagHandlers } from "./policies/tags.ts";
import { grantHandlers } from "./projects/grants.ts";
import { projectHandlers } from "./projects/projects.ts";
import { replayingHandlers } from "./provenance/handlers.ts";
import { publishingHandlers } from "./publishing/handlers.ts";
import { questionHandlers } from "./questions/handlers.ts";
import { recoveryHandlers } from "./recovery/handlers.ts";
import { savedQueryHandlers } from "./saved-queries/handlers.ts";
import { secretHandlers } from "./secrets/handlers.ts";
import { recipientHandlers } from "./sharing/admission.ts";
import { shareRecipientHandlers } from "./sharing/recipients.ts";
import { sharedTableHandlers } from "./sharing/shared-tables.ts";
import { shareHandlers } from "./sharing/shares.ts";
import { loginHandlers } from "./sign-in/handlers.ts";
import { tableHandlers } from "./tables/handlers.ts";
import { upkeepHandlers } from "./upkeep/handlers.ts";
import { retentionHandlers } from "./upkeep/retention-handlers.ts";

/** What the other services may ask, each of them by name. */
export function forServices(catalog: Catalog, seal: Seal): Implementation[] {
  const planning = planningHandlers(catalog, seal);
  return [
    implement(PlanningService, planning, { callers: ["gateway", "ingest", "maintenance", "sharing"] }),
    implement(CallerService, callerHandlers(catalog), { callers: ["ingest", "maintenance"] }),
    implement(RecoveryService, recoveryHandlers(catalog), { callers: ["maintenance"] }),
    implement(EventLogService, eventLogHandlers(catalog), { callers: ["ingest", "maintenance", "sharing"] }),
    implement(AuditExportService, exportHandlers(catalog), { callers: ["maintenance"] }),
    implement(UpkeepService, upkeepHandlers(catalog), { callers: ["maintenance"] }),
    implement(ErasingService, erasingHandlers(catalog), { callers: ["maintenance"] }),
    implement(ErasureTaskService, erasureTaskHandlers(catalog), { callers: ["ingest"] }),
    implement(LandingService, landingHandlers(catalog), { callers: ["ingest"] }),
    implement(MaterializedViewService, viewHandlers(catalog), { callers: ["maintenance"] }),
    implement(PublishingService, publishingHandlers(catalog), { callers: ["maintenance"] }),
    implement(MountService, remoteHandlers(catalog), { callers: ["maintenance"] }),
    implement(ArrangingService, arrangingHandlers(catalog), { callers: ["maintenance"] }),
    implement(RefreshingService, refreshingHandlers(catalog), { callers: ["maintenance"] }),
    implement(RecipientService, recipientHandlers(catalog), { callers: ["sharing"] }),
  ];
}

/** What only the gateway may ask, for its callers. */
export function forGateway(catalog: Catalog): Implementation[] {
  const gateway = { callers: ["gateway"] };
  const policies = {
    ...tablePolicyHandlers(catalog),
    ...tagHandlers(catalog),
    ...tagPolicyHandlers(catalog),
    ...reachHandlers(catalog),
  };
  return [
    implement(HistoryService, historyHandlers(catalog), gateway),
    implement(QuestionService, questionHandlers(catalog), gateway),
    implement(ReplayingService, replayingHandlers(catalog), gateway),
    implement(AuditService, auditHandlers(catalog), gateway),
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
    implement(LoginService, loginHandlers(catalog), gateway),
    implement(RetentionService, retentionHandlers(catalog), gateway),
    implement(LimitService, limitHandlers(catalog), gateway),
    implement(SecretService, secretHandlers(catalog), gateway),
    implement(TableService, tableHandlers(catalog), gateway),
    implement(SavedQueryService, savedQueryHandlers(catalog), gateway),
    implement(PolicyService, policies, gateway),
    implement(LayoutService, layoutHandlers(catalog), gateway),
    implement(
      ShareService,
      { ...shareHandlers(catalog), ...sharedTableHandlers(catalog), ...shareRecipientHandlers(catalog) },
      gateway,
    ),
    implement(SourceService, sourceHandlers(catalog), gateway),
  ];
}
