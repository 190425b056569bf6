/** The catalog service: it knows who may do what, turns statements into plans, and keeps the record. */

import { openDatabase, ping } from "@lakehouse/database/database";
import { migrate } from "@lakehouse/database/migrate";
import { newestSnapshot } from "@lakehouse/ducklake/ledger";
import { type Bus, openBus } from "@lakehouse/events/bus";
import { createSeal } from "@lakehouse/plans/seal";
import { createIdentity } from "@lakehouse/rpc/identity";
import { startRpcServer } from "@lakehouse/rpc/server";
import { createLog } from "@lakehouse/runtime/log";
import { repeat } from "@lakehouse/runtime/repeat";
import { type RunningService, startService } from "@lakehouse/runtime/service";
import { type Environment, readSettings } from "@lakehouse/runtime/settings";
import { shareRuns } from "@lakehouse/runtime/shared-runs";
import { expireRecords } from "./audit/retention.ts";
import type { Catalog } from "./catalog.ts";
import { startEventFlow } from "./events/flow.ts";
import { createGovernanceStore } from "./governance/store.ts";
import { startParser } from "./guard/parser.ts";
import { createAuthenticator } from "./identity/authenticate.ts";
import { bootstrap } from "./identity/bootstrap.ts";
import { createSettler } from "./lake/settle.ts";
import { createShapes } from "./lake/shapes.ts";
import { gauges } from "./metrics.ts";
import { checkRemotes } from "./mounts/health.ts";
import { forGateway, forServices } from "./served.ts";
import { settings as declared } from "./settings.ts";
import { followExpiringTokens } from "./sharing/expiring.ts";
import { createFailedSignIn } from "./sign-in/failures.ts";

export function startCatalog(environment: Environment, shared: { bus?: Bus } = {}): Promise<RunningService> {
  const settings = readSettings(declared, environment);
  const log = createLog("catalog", settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity("catalog", settings);
  return startService(log, async (shutdown) => {
    const database = openDatabase(settings.LAKEHOUSE_DATABASE_URL);
    const ledger = openDatabase(settings.LAKEHOUSE_DUCKLAKE_READ_URL, { size: 6 });
    shutdown.add("the databases", () => Promise.all([database.close(), ledger.close()]));
    await migrate(database, "catalog", new URL("../migrations/", import.meta.url));
    for (const follow of gauges) follow(database, shutdown);

    const parser = startParser(settings);
    shutdown.add("the parsers", parser.stop);
    const store = createGovernanceStore(database, {
      administrator: settings.LAKEHOUSE_ADMINISTRATOR_GROUP,
      auditor: settings.LAKEHOUSE_AUDITOR_GROUP,
    });
    const shapes = createShapes(ledger);
    const settler = createSettler({ database, ledger, shapes, store, settings, log });
    const failedSignIn = createFailedSignIn(database);
    const authenticate = createAuthenticator(database, store, failedSignIn);
    const catalog: Catalog = {
      newestSnapshot: shareRuns((project) => newestSnapshot(ledger, project)),
      settings,
      log,
      database,
      ledger,
      store,
      authenticate,
      failedSignIn,
      shapes,
      settler,
      parser,
    };
    await bootstrap(catalog);

    const bus = shared.bus ?? openBus(settings, log);
    if (!shared.bus) shutdown.add("the bus", () => bus.close());
    shutdown.add(
      "checking remotes",
      repeat("check remotes", 1000, log, () => checkRemotes(catalog)),
    );
    shutdown.add("settling", repeat("settle commits", 500, log, settler.settleAll));
    const eventFeed = await startEventFlow(catalog, bus, shutdown);
    shutdown.add(
      "retention",
      repeat("expire old records", 60_000, log, () => expireRecords(catalog), 0),
    );

    shutdown.add("the count of expiring tokens", followExpiringTokens(database));

    const implementations = [
      ...forServices(catalog, createSeal(identity, settings)),
      ...forGateway(catalog),
      eventFeed,
    ];
    const server = await startRpcServer({ settings, implementations, log, identity });
    const needs = { database: () => ping(database), ducklake: () => ping(ledger) };
    return { ...server, needs, uses: { nats: bus.check } };
  });
}
