/** Each tab's last run. It goes on, and its result stays, while the user looks at other screens. */
import type { QueryResult } from "@lakehouse/client";
import { cache, type Keys, lake, noticeSignOut, reloadAll, withKeys } from "../api/index.ts";
import { createStore } from "../ui/store.ts";
import type { Statement } from "./statements.ts";
import type { Tab } from "./tabs.ts";

export interface Run {
  /** As it was when the run began. */
  tab: Tab;
  statement: Statement;
  explains: boolean;
  startedAt: number;
  cancel(): void;
  /** The tab's next run takes them over, so that a write whose answer was lost is not applied twice. */
  keys: Keys;
  /** Absent while it runs. */
  end?: { ms: number; result?: QueryResult; error?: Error; cancelled?: boolean };
}

export const explainPrefix = "EXPLAIN ANALYZE ";
export const historyKey = "own statements";

export const rowLimit = createStore(10_000, "lakehouse.row-limit");

const runs = createStore<Record<string, Run | undefined>>({});

export const useRuns = runs.use;

export function forgetRun(tabId: string): void {
  runs.get()[tabId]?.cancel();
  runs.set({ ...runs.get(), [tabId]: undefined });
}

/** Does nothing while the tab is running something, so that a second key press can't repeat a write. */
export async function startRun(tab: Tab, statement: Statement, explains = false): Promise<void> {
  const last = runs.get()[tab.id];
  if (last && !last.end) return;
  const hangUp = new AbortController();
  const keys: Keys = last?.keys ?? new Map();
  const run: Run = { tab, statement, explains, keys, startedAt: performance.now(), cancel: () => hangUp.abort() };
  runs.set({ ...runs.get(), [tab.id]: run });

  const { project, engine, question } = tab;
  const options = { project, engine, question, maxRows: rowLimit.get(), signal: hangUp.signal };
  const sql = (explains ? explainPrefix : "") + statement.sql;
  const end: Omit<NonNullable<Run["end"]>, "ms"> = await withKeys(keys, () => lake.query(sql, options)).then(
    (result) => ({ result }),
    (error) => (hangUp.signal.aborted ? { cancelled: true } : { error }),
  );
  const ms = performance.now() - run.startedAt;
  if (runs.get()[tab.id] === run) runs.set({ ...runs.get(), [tab.id]: { ...run, end: { ...end, ms } } });
  noticeSignOut(end.error);
  // Only a read has columns. Anything else may have changed the catalog.
  if (end.error || end.result?.columns.length) cache.invalidateQueries({ queryKey: [historyKey] });
  else reloadAll();
}
