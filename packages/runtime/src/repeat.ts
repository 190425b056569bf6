import { setTimeout } from "node:timers/promises";
import type { Log } from "./log.ts";
import { counter } from "./metrics.ts";

const failed = counter("lakehouse_chore_failures_total", "Runs of background work that failed.", ["chore"]);

/**
 * Runs `work` repeatedly, with a pause before each run, and returns a function that stops it. While it fails, a short
 * pause grows to a second. The fifth failure in a row is logged, and no other until it has recovered.
 */
export function repeat(
  what: string,
  pauseMs: number,
  log: Log,
  work: () => Promise<unknown>,
  firstPauseMs = pauseMs,
): () => Promise<void> {
  const stopping = new AbortController();
  const paused = (ms: number): Promise<boolean> => setTimeout(ms, true, { signal: stopping.signal }).catch(() => false);
  async function loop(): Promise<void> {
    let failures = 0;
    for (let ms = firstPauseMs; await paused(ms); ms = Math.max(pauseMs, Math.min(failures * 200, 1000))) {
      try {
        await work();
        failures = 0;
      } catch (err) {
        failed.add({ chore: what });
        if (++failures === 5) log.warn({ err }, `can't ${what}, and will keep trying`);
      }
    }
  }
  const running = loop();
  return () => {
    stopping.abort();
    return running;
  };
}
