/** Removes backups that are too old or were never finished, but not the objects that kept ones share with them. */

import { type Location, objectPath, openBackup, sealFile, unlessAbsent } from "@lakehouse/backup";
import type { Counts } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import type { BackupRecord } from "./records.ts";

/** It leaves alone the newest finished backup, and any later one: a new backup shares only what those hold. */
export async function expireBackups({ database, settings }: Maintenance, location: Location): Promise<Counts> {
  const records = await database.query<BackupRecord & { kept: boolean }>(
    `SELECT *, position = newest OR (completed_at IS NOT NULL AND taken_at > now() - $1 * interval '1 day') AS kept
     FROM maintenance.backups, (SELECT max(position) AS newest FROM maintenance.backups WHERE completed_at IS NOT NULL) n
     WHERE position <= newest`,
    [settings.LAKEHOUSE_BACKUP_RETENTION_DAYS],
  );
  const going = records.filter(({ kept }) => !kept);
  const shared = new Map(going.map(({ name }) => [name, new Set<string>()]));
  for (const { name } of going.length > 0 ? records.filter(({ kept }) => kept) : []) {
    const backup = await openBackup(location, name).catch(unlessAbsent);
    for await (const entry of backup?.entries() ?? []) shared.get(entry.heldBy)?.add(objectPath(entry));
  }
  for (const [name, paths] of shared) {
    const folder = location.folder(name);
    await folder.delete([sealFile]);
    await database.query("UPDATE maintenance.backups SET completed_at = NULL WHERE name = $1", [name]);
    if (paths.size > 0) {
      const keys = await Array.fromAsync(folder.list(""), ({ key }) => key);
      await folder.delete(keys.filter((key) => !paths.has(key)));
    } else {
      await location.remove(name);
      await database.query("DELETE FROM maintenance.backups WHERE name = $1", [name]);
    }
  }
  return { expired: going.filter(({ completed_at }) => completed_at).length };
}
