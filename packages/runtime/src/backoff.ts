import { addAbortListener } from "node:events";
import { setTimeout } from "node:timers/promises";

/** Waits before try number `retry + 1`: at random, up to a bound that doubles from 20 ms to 2 s. */
export async function backoff(retry: number, signal?: AbortSignal): Promise<void> {
  const bound = Math.min(20 * 2 ** retry, 2000);
  await setTimeout(bound * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Retries `work` for up to `forMs`, as long as `passes` says that its error is transient. */
export async function persist<T>(
  forMs: number,
  passes: (error: unknown) => boolean,
  work: () => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + forMs;
  for (let retry = 0; ; retry++) {
    try {
      return await work();
    } catch (error) {
      if (!passes(error) || Date.now() > deadline) throw error;
      await backoff(retry);
    }
  }
}

/** Stops waiting, with the signal's reason, once it aborts. The work behind the promise goes on. */
export async function untilAborted<T>(promise: Promise<T> | T, signal: AbortSignal): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  using _ = addAbortListener(signal, () => aborted.reject(signal.reason));
  return await Promise.race([promise, aborted.promise]);
}
