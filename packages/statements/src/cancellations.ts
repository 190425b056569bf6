/**
 * Stops statements that were cancelled by id. The request may have reached any replica, so each asks catalog about
 * its own statements. Only those that have run for a while are asked about, all in one call.
 */
import type { PlanningService } from "@lakehouse/proto/internal";
import type { Client } from "@lakehouse/rpc";

export interface Cancellations {
  /** The signal aborts with `hangUp`, and also on a cancellation until the watch is disposed of. */
  watch(statementId: string, hangUp: AbortSignal): Disposable & { signal: AbortSignal };
}

const askEveryMs = 250;

export function createCancellations(planning: Client<typeof PlanningService>): Cancellations {
  const running = new Set<{ statementId: string; since: number; controller: AbortController }>();
  let asking = false;

  async function ask(): Promise<void> {
    const slow = [...running].filter(({ since }) => performance.now() - since >= askEveryMs);
    if (slow.length > 0) {
      const statementIds = slow.map(({ statementId }) => statementId);
      // If catalog can't be reached, statements keep running, and the next round asks again.
      const answer = await planning.checkStatements({ statementIds }).catch(() => undefined);
      for (const each of slow)
        if (running.has(each) && answer?.cancelledIds.includes(each.statementId)) each.controller.abort();
    }
    asking = running.size > 0;
    if (asking) setTimeout(ask, askEveryMs).unref();
  }

  return {
    watch(statementId, hangUp) {
      const entry = { statementId, since: performance.now(), controller: new AbortController() };
      running.add(entry);
      if (!asking) setTimeout(ask, askEveryMs).unref();
      asking = true;
      return {
        signal: AbortSignal.any([hangUp, entry.controller.signal]),
        [Symbol.dispose]: () => void running.delete(entry),
      };
    },
  };
}
