/** The steps from what a project has to what its file says. Pure. */
import { isDeepStrictEqual } from "node:util";

export interface Change {
  action: "create" | "update" | "rename" | "remove";
  kind: string;
  name: string;
  make(): Promise<unknown>;
}

export interface Section<Item> {
  kind: string;
  present: Map<string, Item>;
  wanted: Map<string, Item>;
  /** `ifVersion` is that of the item as it was read, so that a change made meanwhile is not overwritten. */
  set(item: Item, ifVersion: string): Promise<unknown>;
  remove(item: Item, ifVersion: string): Promise<unknown>;
}

export function changesOf<Item extends object>({
  kind,
  present,
  wanted,
  set,
  remove,
}: Section<Item & { version?: string }>): Change[] {
  const versionOf = (name: string): string => present.get(name)?.version ?? "none";
  const isSame = (name: string, item: Item): boolean =>
    isDeepStrictEqual({ ...present.get(name), version: "" }, { ...item, version: "" });
  const changed = [...wanted].filter(([name, item]) => !isSame(name, item));
  const surplus = [...present].filter(([name]) => !wanted.has(name));
  return [
    ...changed.map(([name, item]): Change => {
      return { action: present.has(name) ? "update" : "create", kind, name, make: () => set(item, versionOf(name)) };
    }),
    ...surplus.map(
      ([name, item]): Change => ({ action: "remove", kind, name, make: () => remove(item, versionOf(name)) }),
    ),
  ];
}

export function byName<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  return new Map(items.map((item) => [nameOf(item), item]));
}
