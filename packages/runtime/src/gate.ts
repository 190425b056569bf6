import { LakehouseError } from "./errors.ts";

export interface Gate {
  /** Runs `work` when its turn comes. Aborting while it waits gives up its place. */
  pass<T>(signal: AbortSignal | undefined, work: () => Promise<T>, party?: string): Promise<T>;
  /** Nothing is running or waiting. */
  readonly idle: boolean;
  readonly running: number;
  readonly waiting: number;
}

/** Limits on how much work one named party may have running and waiting. */
export interface Share {
  width: number;
  queueLength: number;
}

interface Waiter {
  party: string | undefined;
  enter(): void;
}

/**
 * Lets `width` pieces of work run at once, and turns away what the queue can't hold. The next turn goes to the party
 * with the least running, and within that to whoever came first.
 */
export function createGate(width: number, queueLength: number, share: Share = { width, queueLength }): Gate {
  const waiting = new Set<Waiter>();
  const running: Waiter["party"][] = [];
  const runningOf = (party: Waiter["party"]): number => running.filter((each) => each === party).length;
  const hasRoom = (party: Waiter["party"]): boolean =>
    running.length < width && (!party || runningOf(party) < share.width);

  function wait(signal: AbortSignal | undefined, party: Waiter["party"]): Promise<void> {
    const own = party ? [...waiting].filter((each) => each.party === party).length : 0;
    if (waiting.size >= queueLength || own >= share.queueLength) {
      throw new LakehouseError("OVERLOADED", "Too many statements are waiting.", { hint: "Try again in a moment." });
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        waiting.delete(waiter);
        reject(signal?.reason);
      };
      const waiter: Waiter = {
        party,
        enter() {
          waiting.delete(waiter);
          signal?.removeEventListener("abort", leave);
          running.push(party);
          resolve();
        },
      };
      waiting.add(waiter);
      signal?.addEventListener("abort", leave, { once: true });
    });
  }

  function admitNext(): void {
    let next: Waiter | undefined;
    for (const waiter of waiting) {
      if (hasRoom(waiter.party) && (!next || runningOf(waiter.party) < runningOf(next.party))) next = waiter;
      if (next && runningOf(next.party) === 0) break;
    }
    next?.enter();
  }

  return {
    async pass(signal, work, party) {
      signal?.throwIfAborted();
      if (hasRoom(party)) running.push(party);
      else await wait(signal, party);
      try {
        return await work();
      } finally {
        running.splice(running.indexOf(party), 1);
        admitNext();
      }
    },
    get idle() {
      return running.length === 0;
    },
    get running() {
      return running.length;
    },
    get waiting() {
      return waiting.size;
    },
  };
}
