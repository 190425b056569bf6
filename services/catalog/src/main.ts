/** The catalog service: it knows who may do what, turns statements into plans, and keeps the record. */

import { heartbeatMs, migrate, openDatabase, ping } from "@lakehouse/database";
import { newestSnapshot } from "@lakehouse/ducklake";
import { type Bus, openBus } from "@lakehouse/events";
import { createSeal } from "@lakehouse/plans";
import { joinParts, startRpcServer, startService } from "@lakehouse/rpc";
import {
  type Environment,
  type RunningService,
  readSettings,
  repeat,
  type Shutdown,
  shareRuns,
} from "@lakehouse/runtime";
import { createCommitApplier } from "./core/commits/apply.ts";
import type { Parts } from "./core/commits/parts.ts";
import { coreFeature } from "./core/core.ts";
import { startEventFlow } from "./core/events/flow.ts";
import { startParser } from "./core/guard/parser.ts";
import { createAuthenticator } from "./core/identity/authenticate.ts";
import { createFailedSignIn } from "./core/identity/failures.ts";
import { bootstrap, recoverAdministrator } from "./core/management/bootstrap.ts";
import { runActions } from "./core/service/actions.ts";
import type { Catalog, Feature } from "./core/service/index.ts";
import { requireUpgraded } from "./core/service/open-context.ts";
import { createGovernanceStore } from "./core/store/governance-store.ts";
import { createShapes } from "./core/store/shapes.ts";
import * as listed from "./features.ts";
import { settings as declared } from "./settings.ts";

export function startCatalog(environment: Environment, shared: { bus?: Bus } = {}): Promise<RunningService> {
  return startService("catalog", declared, environment, async ({ settings, log, identity, shutdown }) => {
    const size = settings.LAKEHOUSE_POOL_SIZE;
    const database = openDatabase(settings.LAKEHOUSE_DATABASE_URL, { size: 2 * size, schema: "catalog" });
    const ledger = openDatabase(settings.LAKEHOUSE_DUCKLAKE_READ_URL, { size, schema: "ledger" });
    shutdown.add("the databases", () => Promise.all([database.close(), ledger.close()]));
    await migrate(database, "catalog", new URL("../migrations/", import.meta.url));
    shutdown.add("the heartbeat", repeat("beat", heartbeatMs, log, database.beat));
    const bus = shared.bus ?? openBus(settings, log);
    if (!shared.bus) shutdown.add("the bus", () => bus.close());
    const parser = startParser(settings);
    shutdown.add("the parsers", parser.stop);

    const features = [coreFeature(createSeal(identity, settings), bus), ...Object.values(listed)];
    const roleGroups = {
      administrator: settings.LAKEHOUSE_ADMINISTRATOR_GROUP,
      auditor: settings.LAKEHOUSE_AUDITOR_GROUP,
    };
    const cached = features.flatMap((feature) => feature.cached ?? []);
    const store = createGovernanceStore(database, roleGroups, cached);
    const shapes = createShapes(ledger);
    const followers = features.flatMap(({ followTable = [] }) => followTable);
    const failedSignIn = createFailedSignIn(database);
    const runCommands: Parts["runCommands"] = (...given) => runActions(catalog, ...given);
    const catalog: Catalog = {
      settings,
      log,
      database,
      ledger,
      newestSnapshot: shareRuns((project) => newestSnapshot(ledger, project)),
      store,
      authenticate: createAuthenticator(database, store, failedSignIn),
      failedSignIn,
      shapes,
      commits: createCommitApplier({ database, ledger, shapes, store, settings, log, followers, runCommands }),
      parser,
      events: await startEventFlow(database, log, shutdown),
      features,
    };
    await bootstrap(catalog);
    for (const feature of features) await startFeature(catalog, feature, shutdown);

    const implementations = joinParts(features.flatMap(({ serves = [] }) => serves.map((api) => api(catalog))));
    const server = await startRpcServer({ settings, implementations, log, identity });
    const upgrade = async () => (await store.cached()).projects.forEach(requireUpgraded);
    const needs = { database: database.beat, ducklake: () => ping(ledger), upgrade };
    return { ...server, needs, uses: { nats: bus.check } };
  });
}

/** Makes a token for an administrator, by default the first one. It needs only the database, and starts no service. */
export async function issueAdminToken(
  environment: Environment,
  email?: string,
): Promise<{ name: string; secret: string }> {
  const { LAKEHOUSE_DATABASE_URL, LAKEHOUSE_BOOTSTRAP_ADMIN } = declared;
  const settings = readSettings({ LAKEHOUSE_DATABASE_URL, LAKEHOUSE_BOOTSTRAP_ADMIN }, environment);
  const database = openDatabase(settings.LAKEHOUSE_DATABASE_URL, { size: 1, schema: "catalog" });
  try {
    return await recoverAdministrator(database, email ?? settings.LAKEHOUSE_BOOTSTRAP_ADMIN);
  } finally {
    await database.close();
  }
}

async function startFeature(catalog: Catalog, feature: Feature, shutdown: Shutdown): Promise<void> {
  for (const follow of feature.gauges ?? []) follow(catalog.database, shutdown);
  for (const { what, pauseMs, firstPauseMs, run } of feature.tasks ?? []) {
    const stop = repeat(what, pauseMs, catalog.log, () => run(catalog), firstPauseMs);
    shutdown.add(what, stop);
  }
  const sink = await feature.openSink?.(catalog);
  if (sink) catalog.events.addSink(sink);
}
