import type { Database } from "@lakehouse/database/database";
import type { Snapshot } from "@lakehouse/ducklake/ledger";
import type { Log } from "@lakehouse/runtime/log";
import type { GovernanceStore } from "./governance/store.ts";
import type { Parser } from "./guard/parser.ts";
import type { Authenticator } from "./identity/authenticate.ts";
import type { Settler } from "./lake/settle.ts";
import type { Shapes } from "./lake/shapes.ts";
import type { CatalogSettings } from "./settings.ts";
import type { FailedSignIn } from "./sign-in/failures.ts";

/** The parts of the service that its handlers work with. */
export interface Catalog {
  settings: CatalogSettings;
  log: Log;
  database: Database;
  /** DuckLake's database, read-only. */
  ledger: Database;
  /** No older than the call. */
  newestSnapshot(project: string): Promise<Snapshot>;
  store: GovernanceStore;
  authenticate: Authenticator;
  failedSignIn: FailedSignIn;
  shapes: Shapes;
  settler: Settler;
  parser: Parser;
}
