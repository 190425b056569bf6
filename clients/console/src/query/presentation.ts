/** How each tab shows its result. It lasts through other tabs and screens, and through runs that give the same columns. */
import type { QueryResult } from "@lakehouse/client";
import type { ChartChoice } from "../results/chart-data.ts";
import { createStore } from "../ui/store.ts";

interface Presentation {
  view: "Rows" | "Chart";
  chart?: ChartChoice;
}

const byTab = createStore<Record<string, Presentation & { columns: string }>>({});

export function usePresentation(tabId: string, result: QueryResult) {
  const columns = JSON.stringify(result.columns);
  const kept = byTab.use()[tabId];
  const presentation: Presentation = kept?.columns === columns ? kept : { view: "Rows" };
  const change = (changed: Partial<Presentation>) =>
    byTab.set({ ...byTab.get(), [tabId]: { ...presentation, ...changed, columns } });
  return [presentation, change] as const;
}
