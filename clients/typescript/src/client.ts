/** The client's public surface. */

import { ArrangementService } from "@lakehouse/proto/lakehouse/v1/arrangements_pb";
import { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import { BackupService } from "@lakehouse/proto/lakehouse/v1/backups_pb";
import { ErasureService } from "@lakehouse/proto/lakehouse/v1/erasures_pb";
import { EventService } from "@lakehouse/proto/lakehouse/v1/events_pb";
import { FileService } from "@lakehouse/proto/lakehouse/v1/files_pb";
import { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { ImportService } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { JobService } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { LayoutService } from "@lakehouse/proto/lakehouse/v1/layouts_pb";
import { LimitService } from "@lakehouse/proto/lakehouse/v1/limits_pb";
import { LoadService } from "@lakehouse/proto/lakehouse/v1/loads_pb";
import { MaterializedViewService } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { MountService } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { PolicyService } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { ProjectService } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { ProvenanceService } from "@lakehouse/proto/lakehouse/v1/provenance_pb";
import { DeltaService } from "@lakehouse/proto/lakehouse/v1/publications_pb";
import { QuestionService } from "@lakehouse/proto/lakehouse/v1/questions_pb";
import { SavedQueryService } from "@lakehouse/proto/lakehouse/v1/saved_queries_pb";
import { SecretService } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import { ShareService } from "@lakehouse/proto/lakehouse/v1/shares_pb";
import { SignInService } from "@lakehouse/proto/lakehouse/v1/sign_in_pb";
import { SourceService } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import { HistoryService, StatementService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { TableService } from "@lakehouse/proto/lakehouse/v1/tables_pb";
import { HoldService, MaintenanceService, RetentionService } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { type ClientOptions, connect } from "./connection.ts";
import { type FollowOptions, followEvents } from "./events.ts";
import { type WaitOptions, waitForJob } from "./jobs.ts";
import { type QueryOptions, query } from "./query.ts";
import { createServiceClient } from "./service-client.ts";

export type { CallOptions, ClientOptions } from "./connection.ts";
export { LakehouseClientError } from "./error.ts";
export type { FollowOptions } from "./events.ts";
export type { WaitOptions } from "./jobs.ts";
export { type ItemOf, itemsOf, type ListPage, listAll, listItems, type UnaryMethod } from "./paging.ts";
export type { Parameter, QueryOptions, QueryResult } from "./query.ts";
export type { Download } from "./service-client.ts";

export type LakehouseClient = ReturnType<typeof createClient>;

export function createClient(options: ClientOptions) {
  const connection = connect(options);
  const jobs = createServiceClient(JobService, connection);
  const events = createServiceClient(EventService, connection);
  return {
    /** Runs one statement. */
    query: (sql: string, queryOptions?: QueryOptions) => query(connection, sql, queryOptions),
    /** Gives a job once it has ended, however it ended. */
    waitForJob: (id: string, waitOptions?: WaitOptions) => waitForJob(jobs, id, waitOptions),
    /** Gives events as they happen, each once and in order, through any outage. */
    followEvents: (request?: Parameters<typeof followEvents>[1], followOptions?: FollowOptions) =>
      followEvents(events, request, followOptions),
    jobs,
    maintenance: createServiceClient(MaintenanceService, connection),
    retention: createServiceClient(RetentionService, connection),
    holds: createServiceClient(HoldService, connection),
    events,
    statements: createServiceClient(StatementService, connection),
    history: createServiceClient(HistoryService, connection),
    provenance: createServiceClient(ProvenanceService, connection),
    questions: createServiceClient(QuestionService, connection),
    audit: createServiceClient(AuditService, connection),
    identity: createServiceClient(IdentityService, connection),
    policies: createServiceClient(PolicyService, connection),
    projects: createServiceClient(ProjectService, connection),
    tables: createServiceClient(TableService, connection),
    savedQueries: createServiceClient(SavedQueryService, connection),
    limits: createServiceClient(LimitService, connection),
    backups: createServiceClient(BackupService, connection),
    delta: createServiceClient(DeltaService, connection),
    secrets: createServiceClient(SecretService, connection),
    signIns: createServiceClient(SignInService, connection),
    mounts: createServiceClient(MountService, connection),
    imports: createServiceClient(ImportService, connection),
    layouts: createServiceClient(LayoutService, connection),
    sources: createServiceClient(SourceService, connection),
    shares: createServiceClient(ShareService, connection),
    loads: createServiceClient(LoadService, connection),
    arrangements: createServiceClient(ArrangementService, connection),
    materializedViews: createServiceClient(MaterializedViewService, connection),
    erasures: createServiceClient(ErasureService, connection),
    files: createServiceClient(FileService, connection),
  };
}
