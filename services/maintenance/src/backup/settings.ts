import { backupStoreSettings, place } from "@lakehouse/backup";
import { z } from "zod";

const amount = z.coerce.number().positive();

export const backupSettings = {
  ...backupStoreSettings,
  LAKEHOUSE_BACKUP_LOCATION: place
    .optional()
    .describe("Where backups go: a folder, or `s3://bucket/prefix`. `dev` uses `backups` in the current folder."),
  LAKEHOUSE_BACKUP_EVERY_HOURS: amount
    .max(8760)
    .optional()
    .describe("How often a backup is taken. If unset, only on request."),
  LAKEHOUSE_BACKUP_RETENTION_DAYS: amount
    .max(36_500)
    .default(30)
    .describe("How long a backup is kept. The newest always is."),
};
