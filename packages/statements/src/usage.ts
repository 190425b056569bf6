import type { Usage } from "@lakehouse/proto/v1";

/** What two attempts took together. */
export function addUsage(earlier: Usage | undefined, later: Usage): Usage {
  if (!earlier) return later;
  return {
    ...later,
    cpuMs: earlier.cpuMs + later.cpuMs,
    queuedMs: earlier.queuedMs + later.queuedMs,
    bytesRead: earlier.bytesRead + later.bytesRead,
    peakMemoryBytes: (earlier.peakMemoryBytes > later.peakMemoryBytes ? earlier : later).peakMemoryBytes,
  };
}
