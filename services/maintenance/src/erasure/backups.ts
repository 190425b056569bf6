/** Tells the lake's backups of an erasure, so that restoring one of them asks for it to be repeated. */
import { noteErasure } from "@lakehouse/backup";
import type { ErasedTable } from "@lakehouse/proto/internal";
import { locationOf } from "../backup/records.ts";
import type { Run } from "../jobs/index.ts";
import { nameOf } from "./scope.ts";

/** A place for backups that is out of reach doesn't hold the erasure up. */
export async function tellBackups(run: Run, tables: ErasedTable[]): Promise<void> {
  const { database, settings, log } = run.maintenance;
  const backups = await database.query<{ name: string }>("SELECT name FROM maintenance.backups", []);
  if (backups.length === 0) return;
  const erasure = {
    id: run.job.id,
    time: new Date().toISOString(),
    project: run.job.project,
    tables: tables.map(nameOf),
  };
  try {
    await using location = locationOf(settings);
    for (const { name } of backups) await noteErasure(location.folder(name), erasure);
  } catch (err) {
    log.warn({ err, jobId: run.job.id }, "could not tell the backups of an erasure");
    await run.note("The backups could not be told of this erasure, so restoring a whole lake may not list it.");
  }
}
