/** The SQL for the order in which a rewrite puts rows. Columns go by position, so no name of a user's can clash. Pure. */
import type { Rewrite } from "@lakehouse/proto/internal";
import { isOrdered, partitionValue } from "@lakehouse/sql";
import { positionalNames } from "../guarded-sql.ts";

export interface Order {
  columns: string[];
  partition: string[];
  keys: string[];
  /** Rows that agree on these should share a file. */
  range: string[];
  /** Tells apart rows that agree on all the keys. */
  tieBreaker: string;
  /** Each column as text. */
  texts: string[];
}

export function orderOf({ columns, partitioning, keys }: Rewrite): Order {
  const names = positionalNames(columns);
  const positional = (column: string): string => `c${columns.findIndex(({ name }) => name === column)}`;
  const partition = partitioning.map((key) => partitionValue(key, positional(key.column)));
  const hashed = columns.filter(isOrdered).map(({ name }) => positional(name));
  return {
    columns: names,
    partition,
    keys: keys.map(positional),
    range: [...partition, ...keys.slice(0, 1).map(positional)],
    tieBreaker: `hash(${[0, ...hashed]})`,
    // A VARIANT whose keys differ only in case has no other text than JSON.
    texts: columns.map(({ type }, index) => `${names[index]}::${type === "VARIANT" ? "JSON" : "VARCHAR"}`),
  };
}

/** One value, never NULL, that sorts as these do. That of fewer terms is a prefix of it. */
export function sortKey(terms: string[]): string {
  // Text comes first, because a key that fits in eight bytes would be a BIGINT, and the others BLOBs.
  return `create_sort_key(${["''", ...terms].map((term) => `${term}, 'ASC NULLS LAST'`)})`;
}
