/** How long a table's history is kept: by what is set on its name, or else on its schema, or else by default. */

import type { Queryable } from "@lakehouse/database";
import type { TableFollower } from "../../core/commits/effects.ts";
import { isRaw } from "../../core/governance/layout.ts";
import { targetKey } from "../../core/governance/names.ts";
import type { ProjectRules, SchemaRules } from "../../core/governance/state.ts";

export const dayMs = 86_400_000;
export const defaultDays = { raw: 30, other: 7 };

export interface RetentionSetting {
  days: number | null;
  formerDays: number;
  changedAt: Date;
}

/** By `targetKey`. A schema's own setting has an empty table name. */
export type RetentionSettings = Map<string, RetentionSetting>;

export interface Retention {
  days: number;
  source: "table" | "schema" | "default";
  /** Exceeds `days` during the one-day grace period after a retention is shortened. */
  daysInForce: number;
  graceEnd?: Date;
}

export async function readRetentionSettings(database: Queryable, project: string): Promise<RetentionSettings> {
  const rows = await database.query<RetentionSetting & { id: number; table: string }>(
    `SELECT id, table_name AS table, days, former_days AS "formerDays", changed_at AS "changedAt"
     FROM catalog.retentions JOIN catalog.schemas ON id = schema_id WHERE project = $1`,
    [project],
  );
  return new Map(rows.map((row) => [targetKey(row, row.table), row]));
}

export function retentionOf(
  project: ProjectRules,
  settings: RetentionSettings,
  schema: SchemaRules,
  table: string,
  now = Date.now(),
): Retention {
  const days = isRaw(project, schema.name) ? defaultDays.raw : defaultDays.other;
  const byDefault: Retention = { days, source: "default", daysInForce: days };
  const ofSchema = withSetting(byDefault, settings.get(targetKey(schema, "")), "schema", now);
  return table ? withSetting(ofSchema, settings.get(targetKey(schema, table)), "table", now) : ofSchema;
}

export function withSetting(
  inherited: Retention,
  setting: RetentionSetting | undefined,
  source: Retention["source"],
  now: number,
): Retention {
  if (!setting) return inherited;
  const { days, formerDays, changedAt } = setting;
  const own = days === null ? inherited : { days, source, daysInForce: days };
  const graceEnd = new Date(changedAt.getTime() + dayMs);
  return now < graceEnd.getTime() && formerDays > own.daysInForce ? { ...own, daysInForce: formerDays, graceEnd } : own;
}

/** Copies a renamed table's retention to its new name. If both names have one, the longer wins. */
export const copyRetention: TableFollower = async (transaction, { schemaId, name, renamedFrom }) => {
  if (!renamedFrom) return;
  await transaction.query(
    `INSERT INTO catalog.retentions SELECT schema_id, $2, days, former_days, changed_at FROM catalog.retentions
     WHERE schema_id = $1 AND table_name = $3 AND (days IS NOT NULL OR changed_at > now() - interval '1 day')
     ON CONFLICT (schema_id, table_name) DO UPDATE SET days = greatest(retentions.days, excluded.days),
       former_days = greatest(retentions.former_days, excluded.former_days),
       changed_at = greatest(retentions.changed_at, excluded.changed_at)`,
    [schemaId, name, renamedFrom],
  );
};

/** Starts the grace period for a schema that stops being raw, since that shortens its default retention. */
export async function beginGrace(transaction: Queryable, project: ProjectRules, schema: SchemaRules): Promise<void> {
  const { daysInForce } = retentionOf(project, await readRetentionSettings(transaction, project.name), schema, "");
  await transaction.query(
    `INSERT INTO catalog.retentions VALUES ($1, '', NULL, $2)
     ON CONFLICT (schema_id, table_name) DO UPDATE SET former_days = $2, changed_at = now()`,
    [schema.id, daysInForce],
  );
}
