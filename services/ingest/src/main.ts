/** The ingest service: it gates files into tables. */
import { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { ImportService } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { createClient, openChannel } from "@lakehouse/rpc/client";
import { createIdentity } from "@lakehouse/rpc/identity";
import { implement, startRpcServer } from "@lakehouse/rpc/server";
import { createLog } from "@lakehouse/runtime/log";
import { createShutdown, type RunningService } from "@lakehouse/runtime/service";
import { type Environment, readSettings } from "@lakehouse/runtime/settings";
import { createDriver } from "@lakehouse/statements/driver";
import { openStorage } from "@lakehouse/storage/storage";
import { importFile } from "./import-file.ts";
import { settings as shape } from "./settings.ts";
import { openWorkroom } from "./workroom.ts";

export async function startIngest(environment: Environment): Promise<RunningService> {
  const settings = readSettings(shape, environment);
  const log = createLog("ingest", settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity("ingest", settings);
  const shutdown = createShutdown(log);
  try {
    const storage = openStorage(settings);
    shutdown.add("storage", () => storage.close());
    const catalog = openChannel(settings.LAKEHOUSE_CATALOG_ADDRESS, identity);
    shutdown.add("the channel to catalog", () => catalog.close());
    const query = openChannel(settings.LAKEHOUSE_QUERY_ADDRESS, identity);
    shutdown.add("the channel to query", () => query.close());
    const driver = createDriver({ catalog, query, log });
    shutdown.add("the driver", () => driver.stop());
    const workroom = await openWorkroom(settings, settings.LAKEHOUSE_IMPORT_CONCURRENCY);
    shutdown.add("the workroom", () => workroom.stop());

    const importer = { settings, planning: createClient(PlanningService, catalog), driver, storage, workroom, log };
    const imports = implement(
      ImportService,
      { importFile: (requests, call) => importFile(importer, requests, call) },
      { callers: ["gateway"] },
    );
    const server = await startRpcServer({ settings, implementations: [imports], log, identity });
    shutdown.add("the server", () => server.stop());
    return { address: server.address, stop: shutdown.run };
  } catch (error) {
    await shutdown.run();
    throw error;
  }
}
