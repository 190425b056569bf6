/** Answers a read in the quickest way that is exact: from the cache, from its tables' files, or through DuckLake. */
import type { Database } from "@lakehouse/database";
import { followTableVersions, type Versions } from "@lakehouse/ducklake";
import { isEngineError } from "@lakehouse/engine";
import type { Read } from "@lakehouse/proto/internal";
import { LRUCache } from "lru-cache";
import { createDirectScans } from "./direct-scans.ts";
import { type Engines, type Execution, requireFresh } from "./engines.ts";
import { type Bound, type Result, runRead } from "./read.ts";
import { createResultCache, type Kept } from "./result-cache.ts";
import type { ExecutorSettings } from "./settings.ts";

export type Reader = (execution: Execution, read: Read) => Promise<Result>;

export function createReader(settings: ExecutorSettings, ledger: Database, engines: Engines): Reader {
  const versionsAt = followTableVersions(ledger);
  const directScans = createDirectScans(ledger);
  const results = createResultCache(settings.LAKEHOUSE_RESULT_CACHE_SIZE);
  const room = { maxSize: 200_000, sizeCalculation: ({ columns }: Bound) => columns.length + 5 };
  const known = { direct: new LRUCache<string, Bound>(room), lake: new LRUCache<string, Bound>(room) };

  async function run(execution: Execution, read: Read, versions: Versions): Promise<Result> {
    const direct =
      settings.LAKEHOUSE_DIRECT_SCANS && read.plainScans ? await directScans(execution, read, versions) : undefined;
    if (direct) {
      try {
        const sql = { text: direct.text, spans: [] };
        return await engines.borrow({ ...execution, state: direct.state }, "read", (checkout) =>
          runRead({ ...checkout, snapshotId: versions.id }, read, sql, known.direct),
        );
      } catch (error) {
        // Fall back to DuckLake: only that run gives the error that the caller should see, with its position.
        if (!isEngineError(error) || isEngineError(error, "Lost", "Out of Memory")) throw error;
      }
    }
    return engines.transact(execution, "read", (transaction) =>
      runRead(transaction, read, read.sql ?? { text: "", spans: [] }, known.lake),
    );
  }

  return async (execution, read) => {
    const { plan, project, signal } = execution;
    await engines.prepare(execution);
    const tableIds = read.scans.map(({ tableId }) => Number(tableId));
    const at = (snapshotId: unknown): Promise<Versions> => versionsAt(project.name, Number(snapshotId), tableIds);
    const versions = await at(plan.snapshotId);
    if (versions.shapeId > plan.snapshotId) await requireFresh(ledger, execution, versions.id);
    if (!read.resultKey) return run(execution, read, versions);

    const kept = await results.get(`${read.resultKey} ${versions.tables}`, signal, async () => {
      const result = (await run(execution, read, versions)) as Kept;
      // DuckLake reads its newest snapshot, at which a table may already have changed again.
      return { result, fitsKey: String((await at(result.outcome.snapshotId)).tables) === String(versions.tables) };
    });
    const snapshotId = BigInt(Math.max(Number(kept.outcome.snapshotId), versions.id));
    return { ...kept, outcome: { ...kept.outcome, snapshotId } as Result["outcome"] };
  };
}
