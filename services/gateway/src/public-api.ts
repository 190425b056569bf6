/** What the gateway serves, over gRPC and REST alike, and who answers it. */

import type { DescMethod, DescService, Message } from "@bufbuild/protobuf";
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
import {
  type ExecuteStatementRequest,
  HistoryService,
  StatementService,
} from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { TableService } from "@lakehouse/proto/lakehouse/v1/tables_pb";
import { HoldService, MaintenanceService, RetentionService } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { type AnyHandler, type Call, type Channel, type Implementation, implement } from "@lakehouse/rpc";
import type { Driver } from "@lakehouse/statements";
import { downloadResult } from "./download-result.ts";
import { eventHandlers } from "./events.ts";
import { executeAsJson, executeAsProtobuf } from "./execute-statement.ts";
import { forward } from "./forward.ts";
import { materializedViews } from "./materialized-views.ts";
import { projectHandlers } from "./projects.ts";
import { provenanceHandlers } from "./replay/handlers.ts";
import type { SignIns } from "./sign-in/sign-ins.ts";

export type Backends = Record<"catalog" | "query" | "ingest" | "maintenance", Channel>;

/** Services that are passed on as they are. */
const forwarded: [DescService, keyof Backends][] = [
  [HistoryService, "catalog"],
  [QuestionService, "catalog"],
  [AuditService, "catalog"],
  [IdentityService, "catalog"],
  [PolicyService, "catalog"],
  [LimitService, "catalog"],
  [RetentionService, "catalog"],
  [SecretService, "catalog"],
  [TableService, "catalog"],
  [SavedQueryService, "catalog"],
  [LayoutService, "catalog"],
  [SourceService, "catalog"],
  [ShareService, "catalog"],
  [ImportService, "ingest"],
  [LoadService, "ingest"],
  [FileService, "ingest"],
  [BackupService, "maintenance"],
  [JobService, "maintenance"],
  [DeltaService, "maintenance"],
  [ErasureService, "maintenance"],
  [MaintenanceService, "maintenance"],
  [HoldService, "maintenance"],
  [ArrangementService, "maintenance"],
];

/** The methods for mounts that need an engine, or the knowledge of where backups lie. The others are catalog's. */
const remoteWork = ["setRemote", "crawlRemote", "createMount", "refreshMount", "importDataset", "publishIceberg"];

export interface PublicApi {
  implementations: Implementation[];
  /** Requires a token before any handler runs. REST calls it before reading a body. Catalog does the authenticating. */
  admit(call: Call): Promise<void>;
  /** Ends the calls that never end by themselves. */
  endStreams(): void;
  /** Methods that write their own JSON for REST, in place of their handler. */
  jsonWriters: Map<DescMethod, (request: Message, call: Call) => AsyncIterable<Uint8Array>>;
}

export function createPublicApi(backends: Backends, driver: Driver, signIns: SignIns): PublicApi {
  const stopping = new AbortController();
  const implementations = [
    implement(StatementService, {
      executeStatement: (request, call) => executeAsProtobuf(driver, request, call),
      downloadResult: (request, call) => downloadResult(driver, request, call),
    }),
    implement(SignInService, {
      async createSignIn({ verifier }, call) {
        const { token, secret } = await signIns.complete(
          (await signIns.login.redeemCode({ verifier }, call)).signIn,
          call,
        );
        return { token, secret };
      },
    }),
    implement(EventService, eventHandlers(backends.catalog, stopping.signal)),
    implement(ProjectService, projectHandlers(backends)),
    implement(ProvenanceService, provenanceHandlers(backends.catalog, driver)),
    forward(MountService, backends.catalog, { methods: remoteWork, channel: backends.maintenance }),
    materializedViews(backends),
    ...forwarded.map(([service, backend]) => forward(service, backends[backend])),
  ];
  return {
    implementations: implementations.map((each) => admitting(signIns.admit, each)),
    admit: signIns.admit,
    endStreams: () => stopping.abort(),
    jsonWriters: new Map([
      [
        StatementService.method.executeStatement,
        (request, call) => executeAsJson(driver, request as ExecuteStatementRequest, call),
      ],
    ]),
  };
}

function admitting(admit: PublicApi["admit"], { service, handlers }: Implementation): Implementation {
  const guarded = service.methods.map(({ localName, methodKind }): [string, AnyHandler] => {
    const handler = handlers[localName] as AnyHandler;
    async function* stream(input: unknown, call: Call): AsyncIterable<unknown> {
      await admit(call);
      yield* handler(input, call) as AsyncIterable<unknown>;
    }
    return [
      localName,
      methodKind === "server_streaming" ? stream : (input, call) => admit(call).then(() => handler(input, call)),
    ];
  });
  return { service, handlers: Object.fromEntries(guarded) };
}
