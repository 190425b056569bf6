/** Compacts a table ahead of the hourly pass when commit events show that it is gathering small files. */

import { keptTables } from "../compaction/tables.ts";
import { enqueue } from "../jobs/index.ts";
import type { Maintenance } from "../maintenance.ts";
import { compactionDue } from "./due.ts";
import { maintainJob } from "./pass.ts";

const maxTables = 50_000;

/** Gives the task that acts on the events. What it misses waits for the pass. */
export function watchBusyTables(maintenance: Maintenance): () => Promise<void> {
  const { bus, database, settings } = maintenance;
  const threshold = settings.LAKEHOUSE_UPKEEP_SMALL_FILES;
  /** Commits since each table was last checked, by project and table name. */
  const commits = new Map<string, Map<string, number>>();

  bus.subscribe("maintenance-busy-tables", "lakehouse.table.committed.*", ({ project, subject }) => {
    const counts = commits.get(project) ?? new Map<string, number>();
    if (counts.size >= maxTables) counts.clear();
    commits.set(project, counts.set(subject, (counts.get(subject) ?? 0) + 1));
  });

  return async () => {
    for (const [project, counts] of commits) {
      // Check at a tenth of the threshold: each replica sees only some events, and a commit can add many files.
      const busy = new Set([...counts.keys()].filter((name) => (counts.get(name) ?? 0) >= threshold / 10));
      if (busy.size === 0) continue;
      for (const name of busy) counts.delete(name);
      const { tables } = await keptTables(maintenance, project);
      const named = tables.filter(({ schema, table }) => busy.has(`${schema}.${table}`));
      for (const [table, saved] of await compactionDue(maintenance, project, named))
        if (saved >= threshold) await enqueue(database, maintainJob, { project, table, request: { whole: false } });
    }
  };
}
