/** Does ingest's part of each erasure. Every step may be repeated, also by two replicas at once. */
import type { ErasureTask, ErasureTaskService } from "@lakehouse/proto/internal";
import type { Client } from "@lakehouse/rpc";
import { named } from "@lakehouse/statements";
import type { Ingest } from "../ingest.ts";
import type { Report } from "../loads/records.ts";
import { sweepLeftovers } from "./leftovers.ts";
import { ofTables, tablesOf } from "./loads.ts";
import { reviewOriginals } from "./originals.ts";

const erasedReport: Report = { findings: [{ reason: "An erasure removed the report." }] };

export async function doErasureTasks(ingest: Ingest, catalog: Client<typeof ErasureTaskService>): Promise<void> {
  const failures: unknown[] = [];
  for (const task of (await catalog.listErasureTasks({})).tasks) {
    await erase(ingest, task)
      .then((counts) => catalog.finishErasureTask({ id: task.id, counts }))
      .catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

async function erase(ingest: Ingest, task: ErasureTask) {
  const { database, storage } = ingest;
  const stagedFiles = await sweepLeftovers(ingest, storage.root(named(task.project)), task);
  // Clear whole reports: they can quote values that never reached the table, which no condition can match.
  const [counts] = await database.query<{ reports: number; dropsWaiting: number }>(
    `WITH new AS (SELECT id, state, report, CASE state WHEN 'refused' THEN $3 ELSE '{}' END AS text FROM ingest.loads WHERE ${ofTables}),
     cleared AS (
       UPDATE ingest.loads l SET report = text::json FROM new
       WHERE (l.id, l.state) = (new.id, new.state) AND new.report::text NOT IN (text, '{"notes":[]}') RETURNING 1
     ) SELECT (SELECT count(*) FROM cleared) AS reports, count(*) AS "dropsWaiting" FROM new WHERE state = 'landed'`,
    [...tablesOf(task), JSON.stringify(erasedReport)],
  );
  return { ...counts, stagedFiles, ...(await reviewOriginals(ingest, task)) };
}
