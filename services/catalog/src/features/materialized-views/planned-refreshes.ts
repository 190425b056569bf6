/** What a refresh was planned from. It is kept from its plan until its outcome is recorded. */
import type { Queryable } from "@lakehouse/database";
import type { ViewRecord } from "./records.ts";

/** A refused refresh has only `view` and `snapshotId`. The audit record holds these details too. */
export interface RefreshDetails {
  view: string;
  snapshotId: number;
  reads?: string[];
  builtFrom?: string;
  skipped?: boolean;
  clustered?: boolean;
}

export interface PlannedRefresh {
  plannedAt: Date;
  /** The id of the view's owner. */
  ranAs: string;
  details: RefreshDetails;
}

/** A later attempt of the statement replaces an earlier one's. */
export async function savePlannedRefresh(
  database: Queryable,
  statementId: string,
  view: ViewRecord,
  details: RefreshDetails,
): Promise<void> {
  await database.query(
    `INSERT INTO catalog.planned_refreshes SELECT $1, schema_id, table_name, now(), $4, $5
     FROM catalog.materialized_views WHERE (schema_id, table_name) = ($2, $3) FOR KEY SHARE
     ON CONFLICT (statement_id) DO UPDATE SET planned_at = now(), ran_as = $4, details = $5`,
    [statementId, view.schema_id, view.table, view.owner_id, details],
  );
}

/**
 * Marks the refresh as recorded, returns it, and prunes the view's older ones. It is safe to repeat. Returns undefined
 * if the refresh was refused before its owner was known.
 */
export async function takePlannedRefresh(
  database: Queryable,
  statementId: string,
): Promise<PlannedRefresh | undefined> {
  const [planned] = await database.query<PlannedRefresh>(
    `WITH taken AS (UPDATE catalog.planned_refreshes SET recorded = true WHERE statement_id = $1 RETURNING *),
     earlier AS (
       DELETE FROM catalog.planned_refreshes p USING taken
       WHERE (p.schema_id, p.table_name) = (taken.schema_id, taken.table_name)
         AND p.planned_at < taken.planned_at - CASE WHEN p.recorded THEN interval '1 minute' ELSE interval '7 days' END
     ) SELECT planned_at AS "plannedAt", ran_as AS "ranAs", details FROM taken`,
    [statementId],
  );
  return planned;
}
