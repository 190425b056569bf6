import { LakehouseError } from "./errors.ts";

export interface Gate {
  /** Runs `work` when its turn comes. Aborting while it waits gives up its place. */
  pass<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T>;
  /** Nothing is running or waiting. */
  readonly idle: boolean;
}

/** Lets `width` pieces of work run at once, in order of arrival, and turns away what the queue can't hold. */
export function createGate(width: number, queueLength: number): Gate {
  const waiting = new Set<() => void>();
  let running = 0;

  function wait(signal: AbortSignal | undefined): Promise<void> {
    if (waiting.size >= queueLength) {
      throw new LakehouseError("OVERLOADED", "Too many statements are waiting.", { hint: "Try again in a moment." });
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        waiting.delete(enter);
        reject(signal?.reason);
      };
      const enter = (): void => {
        waiting.delete(enter);
        signal?.removeEventListener("abort", leave);
        resolve();
      };
      waiting.add(enter);
      signal?.addEventListener("abort", leave, { once: true });
    });
  }

  return {
    async pass(signal, work) {
      signal?.throwIfAborted();
      if (running < width) running++;
      else await wait(signal);
      try {
        return await work();
      } finally {
        const [next] = waiting;
        if (next) next();
        else running--;
      }
    },
    get idle() {
      return running === 0;
    },
  };
}
