/** Loads the drops that wait. Any step may be cut short and repeated: the load's id gets at most one receipt. */

import { join } from "node:path";
import { refusal } from "@lakehouse/delimited";
import type { Lease } from "@lakehouse/jobs";
import type { Source } from "@lakehouse/proto/v1";
import type { Call } from "@lakehouse/rpc";
import { inTrace } from "@lakehouse/runtime";
import { hasReason, toLakehouseError } from "@lakehouse/runtime/errors";
import type { Ingest } from "../ingest.ts";
import { stageAndLoad } from "../staging.ts";
import { copyOriginal } from "./original.ts";
import { requireMatch } from "./paths.ts";
import { conclude, type Ending, type LoadRow, loaded, refused } from "./records.ts";
import { findSource, passAsSource } from "./source-gate.ts";

/** A source's drops load one at a time and in order, so a later correction wins and duplicates are detected. */
const firstOfItsSource = `job.source = '' OR NOT EXISTS (
  SELECT FROM ingest.loads earlier WHERE (earlier.project, earlier.source) = (job.project, job.source)
  AND earlier.due_at IS NOT NULL AND earlier.position < job.position)`;

const outages = ["DISK_FULL", "UNAVAILABLE", "OVERLOADED", "OUTCOME_UNKNOWN", "CONFLICT", "CANCELLED"] as const;
/** The file itself may cause these errors, so retries are limited, or it would block its source for ever. */
const mishaps = ["INTERNAL", "ENGINE_LOST"] as const;
const maxMishaps = 5;
/** How many earlier loads of the same bytes are checked. Each takes a call to catalog. */
const maxTwins = 100;

/** Returns when no drop can be claimed. */
export async function loadWaitingDrops(ingest: Ingest): Promise<void> {
  while (!ingest.stopping.aborted) {
    using lease = await ingest.loads.claim(firstOfItsSource);
    if (!lease) return;
    const { id, traceparent } = lease.row;
    await inTrace(
      { name: "load a drop", kind: "consumer", traceparent, attributes: { "lakehouse.load_id": id } },
      async () => {
        const ending = await loadDrop(ingest, lease).catch((error) => afterFailure(ingest, lease, error));
        if (ending) await conclude(ingest.database, lease, ending);
      },
    );
  }
}

async function afterFailure(ingest: Ingest, lease: Lease<LoadRow>, thrown: unknown): Promise<Ending | undefined> {
  const { id, project, claims, failures } = lease.row;
  const error = toLakehouseError(thrown);
  if (hasReason(error, ...mishaps)) {
    ingest.log.error({ err: thrown, loadId: id }, "a load failed");
    await ingest.database.query("UPDATE ingest.loads SET failures = failures + 1 WHERE id = $1", [id]);
  }
  if (hasReason(error, ...outages) || (hasReason(error, ...mishaps) && failures + 1 < maxMishaps)) {
    await lease.postpone(ingest.stopping.aborted ? 0 : Math.min(claims * 500, 30_000));
    return undefined;
  }
  // An earlier holder's commit may have landed since this one began.
  const { outcome } = await ingest.landing.findReceipt({ project, loadId: id });
  return outcome ? loaded(outcome) : refused(thrown);
}

async function loadDrop(ingest: Ingest, { row, signal: lost }: Lease<LoadRow>): Promise<Ending> {
  const { settings, database, landing, storage, workroom, stopping } = ingest;
  const { outcome } = await landing.findReceipt({ project: row.project, loadId: row.id });
  if (outcome) return loaded(outcome);
  if (row.way === "import") throw refusal("The import was interrupted, and applied nothing.", "Send it again.");
  const found = await findSource(ingest, row.project, row.source);
  if (!found) throw refusal(`There is no source "${row.source}" any more.`);
  const { patterns, schema, table } = found.source;
  if (row.way === "sensor") requireMatch(row.file_name, patterns);

  const call: Call = { signal: AbortSignal.any([lost, stopping]), requestId: row.id, token: undefined, peer: "" };
  return workroom.withFolder(`${row.project}/${row.source}`, call.signal, async (folder) => {
    const path = join(folder, "drop");
    const checksum = await copyOriginal(storage.root(found.project), row, path, settings.LAKEHOUSE_IMPORT_SIZE_LIMIT);
    const twins = await database.query<LoadRow>(
      `WITH noted AS (UPDATE ingest.loads SET checksum = $4, target = $5, table_name = $6 WHERE id = $1 AND state = 'landed')
       SELECT * FROM ingest.loads WHERE (project, source, checksum, target) = ($2, $3, $4, $5) AND state = 'loaded'
       ORDER BY snapshot_id DESC LIMIT $7`,
      [row.id, row.project, row.source, checksum, found.target, `${schema}.${table}`, maxTwins],
    );
    // A restore can take away the newest twin's rows, and leave those of an older one.
    for (const twin of row.forced ? [] : twins)
      if (await isStillThere(ingest, found.source, twin)) return { state: "duplicate", duplicate_of: twin.id };

    const staging = await passAsSource(ingest, found, { ...row, path, folder, checksum }, call);
    // Save the report before the commit: a replica that finishes this load from its receipt won't read the file.
    const report = JSON.stringify({ notes: staging.passed.notes });
    await database.query("UPDATE ingest.loads SET report = $2 WHERE id = $1 AND state = 'landed'", [row.id, report]);
    return loaded((await stageAndLoad(ingest, staging, call)).outcome);
  });
}

async function isStillThere({ landing }: Ingest, { schema, table, mode }: Source, load: LoadRow): Promise<boolean> {
  if (load.row_count === 0) return true;
  return (await landing.holdsLoad({ project: load.project, schema, table, mode, snapshotId: BigInt(load.snapshot_id) }))
    .held;
}
