/** This lake's own backups, and where they are. */
import { resolve } from "node:path";
import { type Location, openLocation } from "@lakehouse/backup";
import type { Queryable } from "@lakehouse/database";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { MaintenanceSettings } from "../settings.ts";

export interface BackupRecord {
  name: string;
  position: number;
  job_id: string;
  taken_at: Date;
  completed_at: Date | null;
  objects: number;
  bytes: number;
  copied_bytes: number;
}

/** The finished backups that are still kept. */
export async function backupCount(database: Queryable): Promise<number> {
  const text = "SELECT count(*) FROM maintenance.backups WHERE completed_at IS NOT NULL";
  return (await database.query<{ count: number }>(text))[0]?.count ?? 0;
}

/** A URL or an absolute path, with no final slash. */
export function placeOf({ LAKEHOUSE_BACKUP_LOCATION: place }: MaintenanceSettings): string {
  if (place) return place.startsWith("s3://") ? place.replace(/\/$/, "") : resolve(place);
  throw new LakehouseError("FAILED_PRECONDITION", "This lake has no place for backups.", {
    hint: "Set LAKEHOUSE_BACKUP_LOCATION for maintenance.",
  });
}

export const locationOf = (settings: MaintenanceSettings): Location => openLocation(placeOf(settings), settings);
