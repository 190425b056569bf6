/** The client's public surface. */

import * as v1 from "@lakehouse/proto/v1";
import { type ClientOptions, connect } from "./connection.ts";
import { type FollowOptions, followEvents } from "./events.ts";
import { type WaitOptions, waitForJob } from "./jobs.ts";
import { type QueryOptions, query } from "./query.ts";
import { createServiceClient } from "./service-client.ts";
import {
  inTransaction,
  openSession,
  type SessionOptions,
  type Transaction,
  type TransactionOptions,
} from "./session.ts";

export type { CallOptions, ClientOptions } from "./connection.ts";
export { LakehouseClientError } from "./error.ts";
export type { FollowOptions } from "./events.ts";
export type { WaitOptions } from "./jobs.ts";
export { type ItemOf, itemsOf, type ListPage, listAll, listItems, type UnaryMethod } from "./paging.ts";
export type { Parameter, QueryOptions, QueryResult } from "./query.ts";
export type { Download } from "./service-client.ts";
export type { Session, SessionOptions, Transaction, TransactionOptions } from "./session.ts";

export type LakehouseClient = ReturnType<typeof createClient>;

export function createClient(options: ClientOptions) {
  const connection = connect(options);
  const jobs = createServiceClient(v1.JobService, connection);
  const events = createServiceClient(v1.EventService, connection);
  return {
    /** Runs one statement. */
    query: (sql: string, queryOptions?: QueryOptions) => query(connection, sql, queryOptions),
    /** Makes a session, which keeps settings, temporary tables and a transaction until it is closed. */
    session: (sessionOptions?: SessionOptions) => openSession(connection, sessionOptions),
    /** Runs a transaction in a session of its own. It commits when `work` resolves, and rolls back if it throws. */
    transaction: <T>(work: (transaction: Transaction) => Promise<T>, how?: SessionOptions & TransactionOptions) =>
      inTransaction(connection, work, how),
    /** Gives a job once it has ended, however it ended. */
    waitForJob: (id: string, waitOptions?: WaitOptions) => waitForJob(jobs, id, waitOptions),
    /** Gives events as they happen, each once and in order, through any outage. */
    followEvents: (request?: Parameters<typeof followEvents>[1], followOptions?: FollowOptions) =>
      followEvents(events, request, followOptions),
    jobs,
    maintenance: createServiceClient(v1.MaintenanceService, connection),
    retention: createServiceClient(v1.RetentionService, connection),
    holds: createServiceClient(v1.HoldService, connection),
    events,
    statements: createServiceClient(v1.StatementService, connection),
    sessions: createServiceClient(v1.SessionService, connection),
    history: createServiceClient(v1.HistoryService, connection),
    provenance: createServiceClient(v1.ProvenanceService, connection),
    questions: createServiceClient(v1.QuestionService, connection),
    audit: createServiceClient(v1.AuditService, connection),
    identity: createServiceClient(v1.IdentityService, connection),
    policies: createServiceClient(v1.PolicyService, connection),
    projects: createServiceClient(v1.ProjectService, connection),
    tables: createServiceClient(v1.TableService, connection),
    upgrades: createServiceClient(v1.UpgradeService, connection),
    releases: createServiceClient(v1.ReleaseService, connection),
    savedQueries: createServiceClient(v1.SavedQueryService, connection),
    dependents: createServiceClient(v1.DependentService, connection),
    limits: createServiceClient(v1.LimitService, connection),
    backups: createServiceClient(v1.BackupService, connection),
    delta: createServiceClient(v1.DeltaService, connection),
    secrets: createServiceClient(v1.SecretService, connection),
    signIns: createServiceClient(v1.SignInService, connection),
    mounts: createServiceClient(v1.MountService, connection),
    imports: createServiceClient(v1.ImportService, connection),
    layouts: createServiceClient(v1.LayoutService, connection),
    sources: createServiceClient(v1.SourceService, connection),
    shares: createServiceClient(v1.ShareService, connection),
    loads: createServiceClient(v1.LoadService, connection),
    arrangements: createServiceClient(v1.ArrangementService, connection),
    materializedViews: createServiceClient(v1.MaterializedViewService, connection),
    erasures: createServiceClient(v1.ErasureService, connection),
    files: createServiceClient(v1.FileService, connection),
  };
}
