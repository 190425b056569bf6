/** Measures what this process takes, by the kernel's counters. DuckDB's own miss most of it, and slow each query. */
import { existsSync, openSync, readSync } from "node:fs";
import type { EngineUsage } from "../protocol.ts";

const io = existsSync("/proc/self/io") ? openSync("/proc/self/io", "r") : undefined;
const line = Buffer.alloc(32);

function counters() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const text = io === undefined ? "" : line.toString("latin1", 0, readSync(io, line, 0, line.length, 0));
  return {
    cpuMicros: userCPUTime + systemCPUTime,
    highestBytes: maxRSS * 1024,
    bytesRead: Number(/\d+/.exec(text)?.[0] ?? 0),
  };
}

/** Each call of the function that it gives returns the usage since the call before. */
export function startMeasuring(): (residentBytes: number) => EngineUsage {
  let last = counters();
  return (residentBytes) => {
    const [before, now] = [last, counters()];
    last = now;
    return {
      cpuMicros: now.cpuMicros - before.cpuMicros,
      // The kernel keeps only the peak of the process's whole life. Below that, there are just these samples.
      peakBytes: now.highestBytes > before.highestBytes ? now.highestBytes : residentBytes,
      bytesRead: now.bytesRead - before.bytesRead,
    };
  };
}
