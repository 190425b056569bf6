import type { Database } from "@lakehouse/database";
import type { Jobs } from "@lakehouse/jobs";
import type { CallerService, LandingService, PlanningService } from "@lakehouse/proto/internal";
import type { Client } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import type { Driver } from "@lakehouse/statements";
import type { Storage } from "@lakehouse/storage";
import type { LoadRow } from "./loads/records.ts";
import type { IngestSettings } from "./settings.ts";
import type { Workroom } from "./workroom.ts";

/** The parts of the service that its handlers work with. */
export interface Ingest {
  settings: IngestSettings;
  log: Log;
  database: Database;
  loads: Jobs<LoadRow>;
  planning: Client<typeof PlanningService>;
  callers: Client<typeof CallerService>;
  landing: Client<typeof LandingService>;
  driver: Driver;
  storage: Storage;
  workroom: Workroom;
  /** Aborts when the service begins to stop. */
  stopping: AbortSignal;
}
