/** The open tabs. They are kept in the browser until their principal signs out, and each has the address `/query/ID`. */
import { navigate } from "wouter/use-browser-location";
import { newId, tabsKey } from "../api/index.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { createStore, type Store } from "../ui/store.ts";

export interface Tab {
  /** Also the id of the saved query, once it is one. */
  id: string;
  name: string;
  project: string;
  sql: string;
  engine: string;
  /** What the SQL was drafted from. */
  question?: string;
  /** The saved query as this tab last saw it. */
  base?: { version: string; sql: string; savedAt: number };
}

interface Tabs {
  open: Tab[];
  lastShown?: string;
}

const stores = new Map<string, Store<Tabs>>();

export function useTabs() {
  const { me, project } = useWorkspace();
  const store = stores.get(me.id) ?? createStore<Tabs>({ open: [] }, tabsKey(me.id));
  stores.set(me.id, store);
  const change = (changed: Partial<Tabs>) => store.set({ ...store.get(), ...changed });
  return {
    ...store.use(),
    /** Goes to a new tab, or to the one that has the id. */
    show(wanted: Partial<Tab> = {}, { replace = false } = {}): Tab {
      const { open } = store.get();
      const number = 1 + Math.max(0, ...open.map(({ name }) => Number(/^Query (\d+)$/.exec(name)?.[1] ?? 0)));
      const existing = open.find(({ id }) => id === wanted.id);
      const tab = existing ?? { id: newId(), name: `Query ${number}`, project, sql: "", engine: "duckdb", ...wanted };
      change({ open: existing ? open : [...open, tab], lastShown: tab.id });
      navigate(`/query/${tab.id}`, { replace });
      return tab;
    },
    /** As it is now, which may be later than the last render. */
    find: (id: string) => store.get().open.find((tab) => tab.id === id),
    update: (id: string, changed: Partial<Tab>) =>
      change({ open: store.get().open.map((tab) => (tab.id === id ? { ...tab, ...changed } : tab)) }),
    close: (id: string) => change({ open: store.get().open.filter((tab) => tab.id !== id) }),
  };
}

/** An address that opens this SQL in a new tab, for anyone, without running it. A fragment reaches no server's log. */
export const linkTo = ({ project, sql, engine }: Tab): string =>
  `${location.origin}/query#${new URLSearchParams({ project, engine, sql })}`;

/** What the page's address asks for, if it is such a link. */
export function linkedTab(): Partial<Tab> | undefined {
  const { sql, project = "lake", engine } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return sql === undefined ? undefined : { sql, project, engine: engine === "spark" ? engine : "duckdb" };
}
