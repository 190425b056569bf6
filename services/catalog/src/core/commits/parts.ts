import type { Database } from "@lakehouse/database";
import type { Log } from "@lakehouse/runtime";
import type { CatalogSettings } from "../settings.ts";
import type { GovernanceStore } from "../store/governance-store.ts";
import type { Shapes } from "../store/shapes.ts";
import type { TableFollower } from "./effects.ts";

/** What applying commits works with. */
export interface Parts {
  database: Database;
  ledger: Database;
  shapes: Shapes;
  store: GovernanceStore;
  settings: CatalogSettings;
  log: Log;
  followers: TableFollower[];
}
