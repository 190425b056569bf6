/** What the gateway serves, over gRPC and REST alike, and who answers it. */

import type { DescMethod, DescService, Message } from "@bufbuild/protobuf";
import * as v1 from "@lakehouse/proto/v1";
import { type AnyHandler, type Call, type Channel, type Implementation, implement } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Driver } from "@lakehouse/statements";
import { downloadResult } from "./download-result.ts";
import { eventHandlers } from "./events.ts";
import { executeAsJson, executeAsProtobuf } from "./execute-statement.ts";
import { forward } from "./forward.ts";
import { materializedViews } from "./materialized-views.ts";
import { once } from "./once.ts";
import { projectHandlers } from "./projects.ts";
import { provenanceHandlers } from "./replay/handlers.ts";
import { createStatementRunner } from "./sessions/api-sessions.ts";
import { sessionHandlers } from "./sessions/handlers.ts";
import type { Leases } from "./sessions/leases.ts";
import type { SignIns } from "./sign-in/sign-ins.ts";

export type Backends = Record<"catalog" | "query" | "ingest" | "maintenance", Channel>;

/** Services that are passed on as they are. */
const forwarded: [DescService, keyof Backends][] = [
  [v1.HistoryService, "catalog"],
  [v1.QuestionService, "catalog"],
  [v1.AuditService, "catalog"],
  [v1.IdentityService, "catalog"],
  [v1.DependentService, "catalog"],
  [v1.PolicyService, "catalog"],
  [v1.LimitService, "catalog"],
  [v1.RetentionService, "catalog"],
  [v1.SecretService, "catalog"],
  [v1.TableService, "catalog"],
  [v1.ReleaseService, "catalog"],
  [v1.UpgradeService, "catalog"],
  [v1.SavedQueryService, "catalog"],
  [v1.LayoutService, "catalog"],
  [v1.SourceService, "catalog"],
  [v1.ShareService, "catalog"],
  [v1.ImportService, "ingest"],
  [v1.LoadService, "ingest"],
  [v1.FileService, "ingest"],
  [v1.BackupService, "maintenance"],
  [v1.JobService, "maintenance"],
  [v1.DeltaService, "maintenance"],
  [v1.ErasureService, "maintenance"],
  [v1.MaintenanceService, "maintenance"],
  [v1.HoldService, "maintenance"],
  [v1.ArrangementService, "maintenance"],
];

/** The methods for mounts that need an engine, or the knowledge of where backups lie. The others are catalog's. */
const remoteWork = ["setRemote", "crawlRemote", "createMount", "refreshMount", "importDataset", "publishIceberg"];

/**
 * The methods whose owners keep an idempotency key in the same commit as the change: catalog's commands, statements and
 * loads. A sign-in's code works only once anyway. The gateway keeps the key of every other change.
 */
const keepTheirKeys = new Set<DescMethod>([
  ...[
    v1.IdentityService,
    v1.ProjectService,
    v1.PolicyService,
    v1.LimitService,
    v1.RetentionService,
    v1.SecretService,
    v1.TableService,
    v1.LayoutService,
    v1.SourceService,
    v1.ShareService,
    v1.StatementService,
    v1.ImportService,
    v1.SignInService,
  ].flatMap((service) => service.methods),
  v1.LoadService.method.uploadDrop,
  v1.LoadService.method.pushRows,
]);

export interface PublicApi {
  implementations: Implementation[];
  /** Requires a token before any handler runs. REST calls it before reading a body. Catalog does the authenticating. */
  admit(call: Call): Promise<void>;
  /** Ends the calls that never end by themselves. */
  endStreams(): void;
  /** Methods that write their own JSON for REST, in place of their handler. */
  jsonWriters: Map<DescMethod, (request: Message, call: Call) => AsyncIterable<Uint8Array>>;
}

export function createPublicApi(backends: Backends, driver: Driver, signIns: SignIns, leases: Leases): PublicApi {
  const run = createStatementRunner(driver, leases);
  const stopping = new AbortController();
  const implementations = [
    implement(v1.StatementService, {
      executeStatement: (request, call) => executeAsProtobuf(run, request, call),
      downloadResult: (request, call) => downloadResult(run, request, call),
    }),
    sessionHandlers(backends.catalog, driver),
    implement(v1.SignInService, {
      async createSignIn({ verifier }, call) {
        const { token, secret } = await signIns.complete(
          (await signIns.login.redeemCode({ verifier }, call)).signIn,
          call,
        );
        return { token, secret };
      },
    }),
    implement(v1.EventService, eventHandlers(backends.catalog, stopping.signal)),
    implement(v1.ProjectService, projectHandlers(backends)),
    implement(v1.ProvenanceService, provenanceHandlers(backends.catalog, driver)),
    forward(v1.MountService, backends.catalog, { methods: remoteWork, channel: backends.maintenance }),
    materializedViews(backends),
    ...forwarded.map(([service, backend]) => forward(service, backends[backend])),
  ];
  async function admit(call: Call): Promise<void> {
    if (!/^[ -~]{0,255}$/.test(call.idempotencyKey ?? ""))
      throw new LakehouseError("INVALID_REQUEST", "An idempotency key has up to 255 printable ASCII characters.");
    await signIns.admit(call);
  }
  return {
    implementations: implementations.map((each) => admitting(admit, once(backends.catalog, each, keepTheirKeys))),
    admit,
    endStreams: () => stopping.abort(),
    jsonWriters: new Map([
      [
        v1.StatementService.method.executeStatement,
        (request, call) => executeAsJson(run, request as v1.ExecuteStatementRequest, call),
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
