import { startRun } from "./runs.ts";
import { type Tab, useTabs } from "./tabs.ts";

/** For other screens: runs a read of their own making in a new tab. */
export function useRunQuery(): (query: Pick<Tab, "name" | "project" | "sql">) => void {
  const tabs = useTabs();
  return (query) => startRun(tabs.show(query), { sql: query.sql, start: 0 });
}
