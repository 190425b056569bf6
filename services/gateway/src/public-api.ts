/** What the gateway serves, over gRPC and REST alike, and who answers it. */
import type { DescMethod, DescService, Message } from "@bufbuild/protobuf";
import { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { ImportService } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { PolicyService } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { ProjectService } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import {
  type ExecuteStatementRequest,
  HistoryService,
  StatementService,
} from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { type Channel, createClient } from "@lakehouse/rpc/client";
import { type Call, type Implementation, implement } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Driver } from "@lakehouse/statements/driver";
import { downloadResult } from "./download-result.ts";
import { executeAsJson, executeAsProtobuf } from "./execute-statement.ts";

export type Backends = Record<"catalog" | "query" | "ingest", Channel>;

/** Services that are passed on as they are. */
const forwarded: [DescService, keyof Backends][] = [
  [HistoryService, "catalog"],
  [AuditService, "catalog"],
  [IdentityService, "catalog"],
  [ProjectService, "catalog"],
  [PolicyService, "catalog"],
  [ImportService, "ingest"],
];

export interface PublicApi {
  implementations: Implementation[];
  /** Methods that write their own JSON for REST, in place of their handler. */
  jsonWriters: Map<DescMethod, (request: Message, call: Call) => AsyncIterable<Uint8Array>>;
}

export function createPublicApi(backends: Backends, driver: Driver): PublicApi {
  const implementations = [
    implement(StatementService, {
      executeStatement: (request, call) => executeAsProtobuf(driver, request, call),
      downloadResult: (request, call) => downloadResult(driver, request, call),
    }),
    ...forwarded.map(([service, backend]) => implement(service, createClient(service, backends[backend]))),
  ];
  return {
    implementations: implementations.map(withTokenRequired),
    jsonWriters: new Map([
      [
        StatementService.method.executeStatement,
        (request, call) => executeAsJson(driver, request as ExecuteStatementRequest, call),
      ],
    ]),
  };
}

/** Only catalog can tell whose a token is, and it does so on every call. */
export function requireToken({ token }: Call): void {
  if (token) return;
  throw new LakehouseError("UNAUTHENTICATED", "The request has no bearer token.", {
    hint: "Send the header `Authorization: Bearer TOKEN`.",
  });
}

function withTokenRequired({ service, handlers }: Implementation): Implementation {
  const guarded = Object.entries(handlers).map(([name, handler]) => [
    name,
    (input: unknown, call: Call) => {
      requireToken(call);
      return handler(input, call);
    },
  ]);
  return { service, handlers: Object.fromEntries(guarded) };
}
