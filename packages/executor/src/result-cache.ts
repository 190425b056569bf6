/** Keeps results up to a size in bytes, and runs identical reads that are in flight once. */
import { untilAborted } from "@lakehouse/runtime";
import { LRUCache } from "lru-cache";
import type { Result } from "./read.ts";

/** A result that is wholly in memory, and not a stream. */
export type Kept = Result & { data: Uint8Array[] };

export interface ResultCache {
  /**
   * `run` gives `fitsKey: false` if it read newer table versions than the key's. That result is neither cached nor
   * shared with waiting callers. Nor is a failure, which may only mean that the first caller cancelled.
   */
  get(key: string, signal: AbortSignal, run: () => Promise<{ result: Kept; fitsKey: boolean }>): Promise<Kept>;
}

export function createResultCache(maxBytes: number): ResultCache {
  const sizeOf = ({ outcome }: Kept): number => Number(outcome.sizeBytes) + 100 * (outcome.columns?.length ?? 0) + 500;
  const kept = new LRUCache<string, Kept>({
    maxSize: maxBytes,
    maxEntrySize: Math.ceil(maxBytes / 8),
    sizeCalculation: sizeOf,
  });
  const inFlight = new Map<string, Promise<Kept | undefined>>();

  return {
    async get(key, signal, run) {
      let found = kept.get(key);
      while (!found && inFlight.has(key)) found = await untilAborted(inFlight.get(key), signal);
      if (found) return { ...found, outcome: { ...found.outcome, cached: true } as Kept["outcome"] };

      const shared = Promise.withResolvers<Kept | undefined>();
      inFlight.set(key, shared.promise);
      try {
        const { result, fitsKey } = await run();
        if (fitsKey) {
          // A small buffer may be a view of a much larger one, which keeping it would keep too.
          found = { ...result, data: result.data.map((part) => new Uint8Array(part)) };
          kept.set(key, found);
        }
        return result;
      } finally {
        inFlight.delete(key);
        shared.resolve(found);
      }
    },
  };
}
