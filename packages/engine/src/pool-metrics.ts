import { type Gate, gauge } from "@lakehouse/runtime";

const waiting = gauge("lakehouse_queue_depth", "Work that waits for an engine.");
const busy = gauge("lakehouse_engines_busy", "Engines that are at work.");
const limit = gauge("lakehouse_engines_limit", "How many engines may be at work at once.");

/** Reports the pool's gauges until the returned function is called. */
export function measurePool(pool: string, gate: Gate, size: number): () => void {
  const labels = { pool };
  const ends = [
    waiting.follow(() => [{ labels, value: gate.waiting }]),
    busy.follow(() => [{ labels, value: gate.running }]),
    limit.follow(() => [{ labels, value: size }]),
  ];
  return () => {
    for (const end of ends) end();
  };
}
