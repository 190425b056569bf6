/** The gateway: public gRPC, REST and the Postgres wire, in front of the other services. */

import { RowStagingService } from "@lakehouse/proto/internal";
import { createClient, openChannel, reach, startRpcServer, startService } from "@lakehouse/rpc";
import { type Environment, type Mounts, type RunningService, startHttpServer, withMounts } from "@lakehouse/runtime";
import { createDriver } from "@lakehouse/statements";
import { createMcpEndpoint } from "./mcp/endpoint.ts";
import { createLogIn } from "./postgres/login.ts";
import { startPostgresServer } from "./postgres/server.ts";
import { createPublicApi } from "./public-api.ts";
import { errorBody } from "./rest/responses.ts";
import { startLeases } from "./sessions/leases.ts";
import { settings as shape } from "./settings.ts";
import { createAuthPages } from "./sign-in/pages.ts";
import type { Invitation } from "./sign-in/session.ts";
import { createSignIns } from "./sign-in/sign-ins.ts";
import { createSite } from "./site.ts";
import { createViewBuilder } from "./view-builds.ts";

export interface RunningGateway extends RunningService {
  /** Where REST is served, such as `http://127.0.0.1:7300`. */
  url: string;
}

export function startGateway(
  environment: Environment,
  shared: { mounts?: Mounts; invitation?: Invitation } = {},
): Promise<RunningGateway> {
  return startService("gateway", shape, environment, async ({ settings, log, identity, shutdown }) => {
    const backends = {
      catalog: openChannel(settings.LAKEHOUSE_CATALOG_ADDRESS, identity, settings),
      query: openChannel(settings.LAKEHOUSE_QUERY_ADDRESS, identity, settings),
      ingest: openChannel(settings.LAKEHOUSE_INGEST_ADDRESS, identity, settings),
      maintenance: openChannel(settings.LAKEHOUSE_MAINTENANCE_ADDRESS, identity, settings),
    };
    for (const [name, channel] of Object.entries(backends))
      shutdown.add(`the channel to ${name}`, () => channel.close());
    const buildViews = createViewBuilder(backends.maintenance);
    const driver = createDriver({ catalog: backends.catalog, query: backends.query, log, buildViews });
    shutdown.add("the driver", () => driver.stop());
    const leases = startLeases(backends.catalog, driver, log);
    shutdown.add("the leases on sessions", leases.stop);

    const servers: { stop(): Promise<void> }[] = [];
    shutdown.add("the servers", () => Promise.all(servers.map((server) => server.stop())));
    const signIns = createSignIns(backends.catalog, driver, log);
    const api = createPublicApi(backends, driver, signIns, leases);
    shutdown.add("the streams of events", api.endStreams);
    const grpc = await startRpcServer({ settings, implementations: api.implementations, log });
    servers.push(grpc);
    const logIn = createLogIn(backends.catalog, signIns.admit);
    const staging = createClient(RowStagingService, backends.ingest);
    servers.push(await startPostgresServer(settings, { driver, leases, staging, logIn, log }));
    const site = createSite(
      backends,
      api,
      createAuthPages(signIns, backends.catalog, settings.LAKEHOUSE_PUBLIC_URL, log, shared.invitation),
      log,
    );
    const mcp = new Map([
      ["/mcp", createMcpEndpoint(backends.catalog, driver, api, settings.LAKEHOUSE_PUBLIC_URL, log)],
    ]);
    const http = await startHttpServer(withMounts(withMounts(site, mcp), shared.mounts), {
      ...settings,
      port: settings.LAKEHOUSE_HTTP_PORT,
      errorBody,
    });
    servers.push(http);
    const { catalog, ...others } = backends;
    const uses = Object.fromEntries(Object.entries(others).map(([name, channel]) => [name, reach(channel)]));
    const needs = { catalog: reach(catalog) };
    return { address: grpc.address, url: http.url, needs, uses, leave: http.leave };
  });
}
