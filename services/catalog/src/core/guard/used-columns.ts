/** The columns of each table and view that a statement uses, for its audit record. Pure. */
import type { RelationShape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import { columnsOf } from "./view-definition.ts";

type ByTable = Map<string, Set<string>>;

/** It is never spelt out, because a pivot's columns are named by values, which the trail must not hold. */
const all = "*";

export class UsedColumns {
  readonly #named: ByTable = new Map();
  readonly #behind: ByTable = new Map();

  /** `names` may hold others than its columns. Without them, all are used. A view's text is `behind` the statement's. */
  add(table: string, relation: RelationShape, names: string[] | undefined, behind = false): void {
    const own = new Set(columnsOf(relation).map(({ name }) => foldName(name)));
    const used = names ? own.intersection(new Set(names)) : new Set([all]);
    const tables = behind ? this.#behind : this.#named;
    tables.set(table, used.union(tables.get(table) ?? new Set()));
  }

  /** Whether the statement's own text names the table. */
  isNamed(table: string): boolean {
    return this.#named.has(table);
  }

  toRecord(): Record<"named" | "behind", Record<string, string[]>> {
    const listed = (tables: ByTable): Record<string, string[]> =>
      Object.fromEntries([...tables].map(([table, used]) => [table, [...used.union(this.#named.get(table) ?? used)]]));
    return { named: listed(this.#named), behind: listed(this.#behind) };
  }
}
