/**
 * The rows of materialized views. They are not in the cached state, but every change of a definition raises the
 * governance counter, so a plan that was made from an outdated one is never recorded.
 */
import type { Queryable } from "@lakehouse/database";
import type { Reason } from "@lakehouse/runtime/errors";
import type { ProjectContext } from "../../core/guard/context.ts";
import { type Place, placeIn } from "../../core/guard/resolve.ts";
import type { Scheduled } from "./schedule.ts";

export type Outcome = "rebuilt" | "skipped" | "failed";

export interface Failure {
  reason: Reason;
  message: string;
  hint: string;
  /** The id of the principal that the refresh ran as, if it got that far. */
  ranAs?: string;
}

export interface ViewRecord extends Scheduled {
  project: string;
  schema: string;
  table: string;
  /** As `targetKey` gives it, like `reads` and `has_read`. */
  target: string;
  schema_id: number;
  owner_id: string;
  sql: string;
  stopped: boolean;
  /** It may be built from what policies have narrowed for its owner. */
  accepts_narrowed: boolean;
  created_at: Date;
  reads: string[];
  has_read: string[];
  tried_at: Date | null;
  outcome: Outcome | null;
  error: Failure | null;
  built_at: Date | null;
  built_snapshot_id: number;
  built_from: string | null;
}

export const viewRows = `SELECT v.*, s.project, s.name AS schema, v.table_name AS table, s.id || '.' || v.table_name AS target
  FROM catalog.materialized_views v JOIN catalog.schemas s ON s.id = v.schema_id`;

/** Among `viewRows`: the time of the first commit after a snapshot that changed what a view reads. */
export const firstChangeAfter = (snapshot: string): string => `(SELECT min(time) FROM unnest(reads) read, LATERAL (
  SELECT time FROM catalog.table_versions
  WHERE schema_id = split_part(read, '.', 1)::bigint AND table_name = substr(read, strpos(read, '.') + 1)
    AND snapshot_id > ${snapshot} AND operation <> 'compact' ORDER BY snapshot_id LIMIT 1) change)`;

/** By target. */
export type Views = Map<string, ViewRecord>;

export async function readViews(database: Queryable, project: string): Promise<Views> {
  const rows = await database.query<ViewRecord>(`${viewRows} WHERE s.project = $1 ORDER BY schema, v.table_name`, [
    project,
  ]);
  return new Map(rows.map((view) => [view.target, view]));
}

/** Undefined if its schema is newer than the context's rules. */
export function placeOf(context: ProjectContext, { schema_id, table }: ViewRecord): Place | undefined {
  const schema = context.project.schemas.values().find(({ id }) => id === schema_id);
  return schema && placeIn(context, schema, table);
}
