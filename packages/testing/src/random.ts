/** Repeatable randomness for property tests. LAKEHOUSE_TEST_SEED gives them all another seed. */
import { hash } from "node:crypto";

export interface Random {
  /** A whole number from 0 up to, but not, `limit`. */
  below(limit: number): number;
  pick<T>(items: readonly T[]): T;
}

/** Each label gives a sequence of its own. */
export function seededRandom(label: string): Random {
  let count = 0;
  const below = (limit: number): number =>
    hash("sha256", `${process.env.LAKEHOUSE_TEST_SEED ?? ""} ${label} ${count++}`, "buffer").readUInt32BE() % limit;
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] as T };
}
