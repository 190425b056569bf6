/** Adds up what one plan takes of the engines, and how long it waits for them. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { UsageSchema } from "@lakehouse/proto/v1";

export class Meter {
  #cpuMicros = 0;
  #peakBytes = 0;
  #bytesRead = 0;
  #bytesDownloaded = 0;
  #queuedMs = 0;

  get usage(): MessageInitShape<typeof UsageSchema> {
    return {
      cpuMs: this.#cpuMicros / 1000,
      peakMemoryBytes: BigInt(this.#peakBytes),
      // Over TLS, the kernel's count may hold the downloads too.
      bytesRead: BigInt(Math.max(this.#bytesRead, this.#bytesDownloaded)),
      queuedMs: Math.round(this.#queuedMs * 1000) / 1000,
    };
  }

  add({ cpuMicros = 0, peakBytes = 0, bytesRead = 0, bytesDownloaded = 0 }): void {
    this.#cpuMicros += cpuMicros;
    this.#peakBytes = Math.max(this.#peakBytes, peakBytes);
    this.#bytesRead += bytesRead;
    this.#bytesDownloaded += bytesDownloaded;
  }

  /** Counts the time until `work` calls `admitted`, or else until it ends. */
  async queued<T>(work: (admitted: () => void) => Promise<T>): Promise<T> {
    let since: number | undefined = performance.now();
    const admitted = (): void => {
      if (since !== undefined) this.#queuedMs += performance.now() - since;
      since = undefined;
    };
    return work(admitted).finally(admitted);
  }
}
