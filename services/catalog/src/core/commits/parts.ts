import type { Database, Queryable } from "@lakehouse/database";
import type { Shape, TableShape } from "@lakehouse/ducklake";
import type { Log } from "@lakehouse/runtime";
import type { Commands } from "../audit/records.ts";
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
  /** Runs one statement's commands on the rules as `transaction` has them, and on this shape. */
  runCommands(transaction: Queryable, project: string, shape: Shape, commands: Commands): Promise<Effects>;
}

/** What commands leave to be told or done. */
export interface Effects {
  warnings: string[];
  /** The materialized views whose SQL they have set, each with the table that its build will make. */
  builds: TableShape[];
}
