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
  set(item: Item): Promise<unknown>;
  remove(item: Item): Promise<unknown>;
}

export function changesOf<Item>({ kind, present, wanted, set, remove }: Section<Item>): Change[] {
  const changed = [...wanted].filter(([name, item]) => !isDeepStrictEqual(present.get(name), item));
  const surplus = [...present].filter(([name]) => !wanted.has(name));
  return [
    ...changed.map(([name, item]): Change => {
      return { action: present.has(name) ? "update" : "create", kind, name, make: () => set(item) };
    }),
    ...surplus.map(([name, item]): Change => ({ action: "remove", kind, name, make: () => remove(item) })),
  ];
}

export function byName<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  return new Map(items.map((item) => [nameOf(item), item]));
}
