/** A command is a statement that changes governance or a definition of catalog's, and no table's rows or columns. */
import type { Name } from "../cursor.ts";
import type { Range } from "../tokens.ts";

export type Privilege = "read" | "write" | "create_schema" | "share" | "read_reports";

export type Schedule = "manual" | "hourly" | "daily" | "weekly" | "on_change" | "cron";

export interface Cron {
  expression: string;
  timeZone: string;
}

/** One change to one object. Plain data: a transaction keeps it until its COMMIT. An empty `column` means the whole object. */
export type Action =
  // `everyTable` is for the tables and views that a schema has now.
  | { kind: "grant"; privilege: Privilege; grantee: string; everyTable: boolean }
  // `all` is both `read` and `write`. `changes` leaves a writer their reading.
  | { kind: "revoke"; privilege: Privilege | "all" | "changes"; grantee: string; everyTable: boolean }
  | { kind: "useSchema"; grantee: string }
  | PolicyChange
  | { kind: "alterTag"; tag: string; change: PolicyChange }
  | { kind: "setTag"; column: string; tag: string }
  | { kind: "dropTag"; column: string; tag: string; missingOk: boolean }
  | { kind: "release"; column: string; source: string }
  | { kind: "unrelease"; column: string; source: string }
  // With no columns, it ends the clustering.
  | { kind: "cluster"; columns: string[] }
  // With no days, the schema's or the lake's apply again.
  | { kind: "setRetention"; days?: number }
  | ({ kind: "createMaterializedView"; ifExists: "fail" | "skip" | "replace"; sql: string } & ViewOptions)
  | ({ kind: "alterMaterializedView"; missingOk: boolean; sql?: string } & ViewOptions)
  | { kind: "dropMaterializedView"; missingOk: boolean }
  | { kind: "refreshMaterializedView"; force: boolean };

export type PolicyChange =
  | { kind: "setFilter"; sql: string }
  | { kind: "dropFilter"; missingOk: boolean }
  | { kind: "setMask"; column: string; mask: "blank" | "digest" | "expression"; sql?: string }
  | { kind: "dropMask"; column: string; missingOk: boolean }
  | { kind: "setExemption"; group: string; exempt: boolean }
  | { kind: "dropPolicy"; missingOk: boolean };

export interface ViewOptions {
  refresh?: Schedule;
  cron?: Cron;
  acceptsNarrowed?: boolean;
}

export type Level = "relation" | "schema" | "project";

/** Each of its actions is for each of its names. */
export interface CommandStatement {
  kind: "command";
  /** What Postgres would answer, such as `GRANT`. */
  tag: string;
  level: Level;
  /** The project may go unnamed. */
  names: Pick<Name, "parts">[];
  /** Nothing is done if there is no such table or view. */
  missingOk?: boolean;
  actions: Action[];
}

export function textOf({ source }: { source: { text: string } }, { start, end }: Range): string {
  return source.text.slice(start, end);
}
