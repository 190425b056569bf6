import type { Database } from "@lakehouse/database";
import type { Snapshot } from "@lakehouse/ducklake";
import type { Log } from "@lakehouse/runtime";
import type { CommitApplier } from "../commits/apply.ts";
import type { EventFlow } from "../events/flow.ts";
import type { Parser } from "../guard/parser.ts";
import type { Authenticator } from "../identity/authenticate.ts";
import type { FailedSignIn } from "../identity/failures.ts";
import type { CatalogSettings } from "../settings.ts";
import type { GovernanceStore } from "../store/governance-store.ts";
import type { Shapes } from "../store/shapes.ts";
import type { Feature } from "./feature.ts";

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
  commits: CommitApplier;
  parser: Parser;
  events: EventFlow;
  features: Feature[];
}
