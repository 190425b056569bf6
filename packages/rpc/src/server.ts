/** A gRPC server for protobuf-es descriptors, with health and reflection. */

import { setMaxListeners } from "node:events";
import { isIPv6 } from "node:net";
import { promisify } from "node:util";
import { Server } from "@grpc/grpc-js";
import type { Log, RunningService, Settings } from "@lakehouse/runtime";
import { certificateSettings, port, processSettings, StartupError } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { readProof } from "./call.ts";
import { serverCredentials } from "./credentials.ts";
import { type Implementation, refusalOf } from "./handlers.ts";
import { health } from "./health.ts";
import type { Identity } from "./identity.ts";
import { offerInProcess } from "./in-process.ts";
import { createProofChecker } from "./proof.ts";
import { reflection } from "./reflection.ts";
import { type Admit, serveMethod } from "./serve-method.ts";
import { asIs, pathOf, transportOptions } from "./wire.ts";

export const serverSettings = {
  ...processSettings,
  ...certificateSettings,
  LAKEHOUSE_GRPC_PORT: port.default(0).describe("The port for gRPC. With 0, any free one."),
};

type ServerSettings = Settings<typeof serverSettings>;

export interface RpcServerOptions {
  settings: Pick<ServerSettings, "LAKEHOUSE_HOST" | "LAKEHOUSE_GRPC_PORT"> & Partial<ServerSettings>;
  implementations: Implementation[];
  log: Log;
  /** With it, every call but a health check must prove which service it is from. */
  identity?: Identity;
}

const kinds = {
  unary: "unary",
  server_streaming: "serverStream",
  client_streaming: "clientStream",
  bidi_streaming: "bidi",
};

export async function startRpcServer(options: RpcServerOptions): Promise<RunningService> {
  const { settings, implementations, log, identity } = options;
  // Channelz stays on: without it, grpc-js loses track of the connections that a forced shutdown must end.
  const server = new Server({
    ...transportOptions,
    "grpc.keepalive_time_ms": 20_000,
    "grpc.keepalive_timeout_ms": 20_000,
    // Behind a load balancer, a client moves to another replica only when it reconnects.
    "grpc.max_connection_age_ms": 120_000,
  });
  const register = ({ service, handlers }: Implementation, admit?: Admit) => {
    for (const method of service.methods) {
      const handler = handlers[method.localName]?.bind(handlers);
      if (!handler) throw new Error(`${pathOf(method)} has no handler`);
      server.register(pathOf(method), serveMethod(method, handler, log, admit), asIs, asIs, kinds[method.methodKind]);
    }
  };

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const services = implementations.map(({ service }) => service);
  const healthCheck = health(services, stopping.signal);
  register(healthCheck);
  for (const implementation of [...implementations, ...reflection([...services, healthCheck.service])]) {
    register(implementation, identity && admitServices(identity, implementation, log));
  }

  const host = isIPv6(settings.LAKEHOUSE_HOST) ? `[${settings.LAKEHOUSE_HOST}]` : settings.LAKEHOUSE_HOST;
  const wanted = `${host}:${settings.LAKEHOUSE_GRPC_PORT}`;
  const bind = promisify(server.bindAsync.bind(server));
  const boundPort = await bind(wanted, serverCredentials(settings)).catch((error) => {
    throw new StartupError(`Can't listen for gRPC on ${wanted}: ${error.message}`);
  });
  const address = `${host}:${boundPort}`;
  const withdraw = offerInProcess(address, [healthCheck, ...implementations], log);
  return {
    address,
    async stop() {
      withdraw();
      stopping.abort();
      const { promise: drained, resolve } = Promise.withResolvers<unknown>();
      const deadline = setTimeout(resolve, (settings.LAKEHOUSE_DRAIN_SECONDS ?? 10) * 1000);
      server.tryShutdown(resolve);
      await drained;
      clearTimeout(deadline);
      server.forceShutdown();
    },
  };
}

function admitServices(identity: Identity, implementation: Implementation, log: Log): Admit {
  const called = implementation.service.typeName;
  const check = createProofChecker(identity, called);
  return (method, metadata) => {
    const caller = check(readProof(metadata));
    const refusal = refusalOf(implementation, method, caller);
    if (caller && !refusal) return caller;
    log.warn({ caller, called }, "refused a service's call");
    if (caller) throw refusal;
    const message = `The ${identity.name} service takes calls only from the lake's services.`;
    throw new LakehouseError("UNAUTHENTICATED", message, {
      hint: "Call the gateway. If this came from it, check the services' keys and clocks.",
    });
  };
}
