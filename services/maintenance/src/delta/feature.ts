/** Keeps published tables' Delta copies current, and withdraws those that must go. */

import type { CopyContent, WantedCopy } from "@lakehouse/proto/internal";
import { DeltaService } from "@lakehouse/proto/v1";
import { implement } from "@lakehouse/rpc";
import { upkeepOf } from "../compaction/tables.ts";
import { enqueue, enqueueTurn, whenDue } from "../jobs/index.ts";
import type { Feature, Maintenance } from "../maintenance.ts";
import { recoverCopies } from "./claims.ts";
import { deltaHandlers } from "./handlers.ts";
import { publishJob, vacuumJob } from "./jobs.ts";
import { isCurrent, isSameCopy, readCopies } from "./records.ts";
import { contentOf, keyOf, nameOf, wantedCopies } from "./wanted.ts";
import { withdrawIfUnwanted } from "./withdraw.ts";

const retryAfterMs = 5 * 60_000;
const vacuumEveryMs = 6 * 3600_000;
/** How long a withdrawal waits for a copy's lock. It tries again next round, so a busy copy blocks no other. */
const patienceMs = 1000;

export function deltaFeature(maintenance: Maintenance): Feature {
  const pauseMs = maintenance.settings.LAKEHOUSE_PUBLISH_POLL_SECONDS * 1000;
  return {
    kinds: [publishJob, vacuumJob],
    tasks: [
      { what: "keep Delta copies current", pauseMs, work: () => follow(maintenance) },
      { what: "recover Delta copies", pauseMs, work: recoverAfterFailovers(maintenance) },
      { what: "start vacuuming Delta copies", pauseMs: 60_000, work: () => startVacuums(maintenance) },
    ],
    implementations: [implement(DeltaService, deltaHandlers(maintenance), { callers: ["gateway"] })],
  };
}

async function follow(maintenance: Maintenance): Promise<void> {
  const all = await wantedCopies(maintenance, { project: "", schema: "", table: "" });
  const wanted = new Map(all.map((each) => [keyOf(nameOf(each)), each]));
  const copies = new Map((await readCopies(maintenance.database)).map((copy) => [keyOf(copy), copy]));
  for (const [key, each] of wanted) {
    const content = contentOf(each);
    if (content && !isCurrent(copies.get(key), content)) await startPublishing(maintenance, each, content);
  }
  // Withdraw here rather than in a job, which could queue behind long ones.
  const failures: unknown[] = [];
  for (const [key, copy] of copies) {
    if (contentOf(wanted.get(key)) && isSameCopy(copy, wanted.get(key)) && !copy.missing_since) continue;
    await withdrawIfUnwanted(maintenance, copy, AbortSignal.timeout(patienceMs)).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

/** It looks once at the start, and once after each failover. */
function recoverAfterFailovers(maintenance: Maintenance): () => Promise<void> {
  let handled: string | undefined;
  return async () => {
    const failovers = JSON.stringify(await maintenance.database.query("SELECT id FROM maintenance.failovers", []));
    if (failovers === handled) return;
    for (const project of (await upkeepOf(maintenance).listKeptProjects({})).projects)
      await recoverCopies(maintenance, project, AbortSignal.timeout(patienceMs));
    handled = failovers;
  };
}

async function startPublishing({ database }: Maintenance, wanted: WantedCopy, content: CopyContent): Promise<void> {
  const { project, schema, table } = nameOf(wanted);
  const turn = `${content.shapeKey} ${content.dataVersion}`;
  await enqueueTurn(database, publishJob, { project, table: wanted, request: { schema, table, turn } }, retryAfterMs);
}

function startVacuums({ database }: Maintenance): Promise<void> {
  return whenDue(database, "vacuum Delta copies", vacuumEveryMs, async (transaction) => {
    for (const project of new Set((await readCopies(transaction)).map((copy) => copy.project)))
      await enqueue(transaction, vacuumJob, { project, request: {} });
  });
}
