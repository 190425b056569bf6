import type { Database } from "@lakehouse/database";
import type { JobRow, Jobs } from "@lakehouse/jobs";
import type { RecipientService } from "@lakehouse/proto/internal";
import type { Client, Identity } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import type { Driver } from "@lakehouse/statements";
import type { Storage } from "@lakehouse/storage";
import type { SharingSettings } from "./settings.ts";

/** The parts of the service that its handlers work with. */
export interface Sharing {
  settings: SharingSettings;
  log: Log;
  identity: Identity;
  database: Database;
  exports: Jobs<JobRow>;
  recipients: Client<typeof RecipientService>;
  driver: Driver;
  storage: Storage;
  /** The same store, at the address that recipients use. It only signs links. */
  publicStorage: Storage;
  /** Aborts when the requests have drained, and ends the exports that nobody is waiting for. */
  stopping: AbortSignal;
}
