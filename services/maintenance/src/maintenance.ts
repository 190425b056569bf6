import type { Database } from "@lakehouse/database";
import type { Bus } from "@lakehouse/events";
import type { CallerService } from "@lakehouse/proto/internal";
import type { Channel, Client, Implementation } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import type { Driver } from "@lakehouse/statements";
import type { Storage } from "@lakehouse/storage";
import type { JobKind } from "./jobs/index.ts";
import type { MaintenanceSettings } from "./settings.ts";

/** The parts of the service that its features work with. */
export interface Maintenance {
  settings: MaintenanceSettings;
  log: Log;
  database: Database;
  /** DuckLake's database, as its owner. */
  ledger: Database;
  storage: Storage;
  catalog: Channel;
  callers: Client<typeof CallerService>;
  /** Runs plans on this service's own engines. */
  driver: Driver;
  bus: Bus;
}

/** One kind of maintenance work: its jobs, periodic tasks and gRPC services. */
export interface Feature {
  kinds?: JobKind<never>[];
  /** Each replica repeats these. */
  tasks?: { what: string; pauseMs: number; work(): Promise<unknown> }[];
  implementations?: Implementation[];
}
