/** The ingest service: it keeps the landing zone and the file areas, and gates drops into tables. */

import { heartbeatMs, migrate, openDatabase } from "@lakehouse/database";
import { sendReports } from "@lakehouse/events";
import { openJobs } from "@lakehouse/jobs";
import {
  CallerService,
  ErasureTaskService,
  LandingService,
  PlanningService,
  RowStagingService,
} from "@lakehouse/proto/internal";
import { FileService, ImportService, LoadService } from "@lakehouse/proto/v1";
import {
  type Channel,
  createClient,
  implement,
  openChannel,
  reach,
  startRpcServer,
  startService,
} from "@lakehouse/rpc";
import { type Environment, type RunningService, repeat, type Shutdown } from "@lakehouse/runtime";
import { createDriver } from "@lakehouse/statements";
import { openStorage, pingStorage } from "@lakehouse/storage";
import { fileHandlers } from "./areas/handlers.ts";
import { tidy } from "./areas/tidy.ts";
import { doErasureTasks } from "./erasure/tasks.ts";
import { importFile } from "./import-file.ts";
import type { Ingest } from "./ingest.ts";
import { createSensor } from "./landing/sensor.ts";
import { loadHandlers } from "./loads/handlers.ts";
import { loadWaitingDrops } from "./loads/loader.ts";
import { gauges } from "./metrics.ts";
import { drainOutbox } from "./outbox.ts";
import { rowStagingHandlers } from "./row-staging.ts";
import { settings as shape } from "./settings.ts";
import { openWorkroom } from "./workroom.ts";

export function startIngest(environment: Environment): Promise<RunningService> {
  return startService("ingest", shape, environment, async ({ settings, log, identity, shutdown }) => {
    const database = openDatabase(settings.LAKEHOUSE_DATABASE_URL, {
      size: settings.LAKEHOUSE_POOL_SIZE,
      schema: "ingest",
    });
    shutdown.add("the database", () => database.close());
    await migrate(database, "ingest", new URL("../migrations/", import.meta.url));
    shutdown.add("the heartbeat", repeat("beat", heartbeatMs, log, database.beat));
    for (const follow of gauges) follow(database, shutdown);
    const storage = openStorage(settings);
    shutdown.add("storage", () => storage.close());
    const catalog = openChannel(settings.LAKEHOUSE_CATALOG_ADDRESS, identity, settings);
    shutdown.add("the channel to catalog", () => catalog.close());
    const query = openChannel(settings.LAKEHOUSE_QUERY_ADDRESS, identity, settings);
    shutdown.add("the channel to query", () => query.close());
    const driver = createDriver({ catalog, query, log });
    shutdown.add("the driver", () => driver.stop());
    const workroom = await openWorkroom(settings, settings.LAKEHOUSE_IMPORT_CONCURRENCY);
    shutdown.add("the workroom", () => workroom.stop());

    const stopping = new AbortController();
    const ingest: Ingest = {
      settings,
      log,
      database,
      driver,
      storage,
      workroom,
      stopping: stopping.signal,
      loads: openJobs(database, "ingest.loads", settings.LAKEHOUSE_LEASE_SECONDS * 1000),
      planning: createClient(PlanningService, catalog),
      callers: createClient(CallerService, catalog),
      landing: createClient(LandingService, catalog),
    };
    startTasks(ingest, catalog, shutdown);

    const gateway = { callers: ["gateway"] };
    const implementations = [
      implement(ImportService, { importFile: (requests, call) => importFile(ingest, requests, call) }, gateway),
      implement(LoadService, loadHandlers(ingest), gateway),
      implement(RowStagingService, rowStagingHandlers(ingest), gateway),
      implement(FileService, fileHandlers(ingest), gateway),
    ];
    const server = await startRpcServer({ settings, implementations, log, identity });
    return {
      address: server.address,
      needs: { database: database.beat },
      uses: { storage: () => pingStorage(storage), catalog: reach(catalog), query: reach(query) },
      stop() {
        stopping.abort();
        return server.stop();
      },
    };
  });
}

function startTasks(ingest: Ingest, catalog: Channel, shutdown: Shutdown): void {
  const { settings, log } = ingest;
  const every = (ms: number, what: string, work: () => Promise<void>) =>
    shutdown.add(what, repeat(what, ms, log, work));
  every(500, "send events", () => drainOutbox(ingest.database, catalog));
  every(500, "report loads", () => sendReports(ingest.database, catalog, "ingest.reports", "loads"));
  every(settings.LAKEHOUSE_LANDING_POLL_SECONDS * 1000, "look for drops", createSensor(ingest));
  every(Math.min(settings.LAKEHOUSE_TIDY_SECONDS, 60) * 1000, "tidy the file areas", () => tidy(ingest));
  const erasures = createClient(ErasureTaskService, catalog);
  every(1000, "do its part of erasures", () => doErasureTasks(ingest, erasures));
  for (let loader = 0; loader < settings.LAKEHOUSE_IMPORT_CONCURRENCY; loader++)
    every(250, "load drops", () => loadWaitingDrops(ingest));
}
