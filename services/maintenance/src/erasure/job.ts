/**
 * The steps of an erasure, in order. Only the DELETE depends on the condition. The others purge every row that the
 * tables no longer hold, however it was deleted, so a second erasure finishes a failed or cancelled one.
 */
import { removeExports } from "@lakehouse/executor";
import type { ErasedTable } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { named } from "@lakehouse/statements";
import { backupCount } from "../backup/records.ts";
import { flush } from "../compaction/compact.ts";
import { eraseFromCopies } from "../delta/vacuum.ts";
import { type Counts, isOutage, type JobKind, type Run } from "../jobs/index.ts";
import { rebuildView } from "../materialized-views/rebuild.ts";
import { tellBackups } from "./backups.ts";
import { clearLoads, redactExport, redactTrail } from "./elsewhere.ts";
import { cutTo, deleteFiles } from "./files.ts";
import { notesOn } from "./notes.ts";
import { rewriteFiles } from "./rewrite.ts";
import { deleteRows, requireNoneLeft } from "./rows.ts";
import { blockedBy, erasing, holdsOn, idsOf, labelOf, scopeNow } from "./scope.ts";

export interface EraseRequest {
  /** The job's id. It makes each request unique, so that `enqueue` never merges two erasures. */
  id: string;
  removeOriginals: boolean;
  removeLiterals: boolean;
}

const files = "empty caches and delete files";
const close = "destroy the conditions";

export const eraseJob: JobKind<EraseRequest> = {
  name: "erase",
  async perform(run, request) {
    const { maintenance, job, call } = run;
    const begun = (step: string): boolean => job.steps.some(({ name }) => name === step);
    // A step that failed is not tried again once those that build on it have begun.
    if (!begun(files)) await eraseInTables(run);
    if (!begun(close)) await eraseElsewhere(run, request);
    await run.step(close, async () => {
      const state = job.steps.some(({ error, name }) => error && name !== close) ? "failed" : "succeeded";
      await erasing(maintenance).endErasure({ id: job.id, state, notes: job.notes }, call);
      return {};
    });
  },
};

async function eraseInTables(run: Run): Promise<void> {
  const before = await scopeNow(run);
  if (run.job.steps.length === 0) {
    const holds = await holdsOn(run.maintenance, run.job.project, [...before.tables, ...before.views]);
    if (holds.length > 0) throw blockedBy(holds);
    await tellBackups(run, before.tables);
  }
  for (const [index, table] of before.tables.entries()) {
    await run.step(`delete rows of ${labelOf(run, table)}`, async () => {
      if (table.liveId !== undefined) await flush(run, { id: Number(table.liveId) });
      return deleteRows(run, index);
    });
  }

  // Cut the tables' history first, or a view that reads an old version would be rebuilt with the erased rows.
  const { tables, views } = await scopeNow(run);
  for (const table of tables) await dropPast(run, table);
  for (const view of views) {
    if (view.liveId !== undefined && !(await run.tryStep(`rebuild ${labelOf(run, view)}`, () => rebuild(run, view))))
      continue;
    // A rebuild may have replaced its table.
    await dropPast(run, (await scopeNow(run)).views.find(({ target }) => target === view.target) ?? view);
  }
}

async function dropPast(run: Run, table: ErasedTable): Promise<void> {
  await run.tryStep(`cut the history of ${labelOf(run, table)}`, async (progress): Promise<Counts> => {
    const { filesRewritten, snapshot } = await rewriteFiles(run, table, table.hidden ? async () => {} : progress);
    const cut = await cutTo(run, table, snapshot);
    return table.hidden ? {} : { filesRewritten, ...cut };
  });
}

async function rebuild(run: Run, view: ErasedTable): Promise<Counts> {
  try {
    const { rows } = await rebuildView(run, view, { force: true });
    return view.hidden ? {} : { rows };
  } catch (error) {
    if (!(error instanceof LakehouseError) || isOutage(error) || run.call.signal.aborted) throw error;
    const why = view.hidden ? "" : ` ${error.message}`;
    const name = view.hidden ? "that you may not see" : labelOf(run, view);
    const message = `The materialized view ${name} could not be rebuilt, and keeps its old rows.${why}`;
    throw new LakehouseError("FAILED_PRECONDITION", message, {
      hint: "Its owner has been told why. Once it is mended or its table dropped, run the erasure again.",
    });
  }
}

async function eraseElsewhere(run: Run, { removeLiterals }: EraseRequest): Promise<void> {
  const { maintenance, job, call } = run;
  const { project, tables, views } = await scopeNow(run);
  const root = maintenance.storage.root(named(project));
  const tableIds = idsOf(...tables, ...views);
  const { silentReplicas, strangers } = await run.step(files, () => deleteFiles(run, root, [...tables, ...views]));
  await run.step("delete exports", async () => ({
    files: await removeExports(maintenance.ledger, root, job.project, tableIds, call.signal),
  }));
  await run.step("rewrite Delta copies", () => eraseFromCopies(maintenance, named(project), tableIds, call));
  const loads = await run.step("clear loads", () => clearLoads(run));
  await run.step("redact the audit trail", (progress) => redactTrail(run, [...tables, ...views], progress));
  if (removeLiterals) await run.step("redact its export", () => redactExport(run, tables));
  for (const [index, table] of tables.entries())
    await run.tryStep(`check ${labelOf(run, table)}`, () => requireNoneLeft(run, index));
  const { copies, hiddenCopyCount } = await scopeNow(run, true);
  // Again, for a backup that was taken meanwhile.
  await tellBackups(run, tables);
  const backups = await backupCount(maintenance.database);
  const left = { copies, hiddenCopyCount, backups, ...loads, strangers, silentReplicas, removeLiterals };
  for (const text of notesOn(left)) await run.note(text);
}
