/** Shares out something scarce among parties, such as principals, in turns. */
import { LakehouseError } from "./errors.ts";

/** Limits on how much work one named party may have running and waiting. */
export interface Share {
  width: number;
  queueLength: number;
}

/** A place in each of some gates. Disposing of it gives them all up. */
export interface Turn extends Disposable {
  /** Gives up the place in one gate, and keeps the others. */
  leave(gate: Gate): void;
  /** Takes that place again if that needs no wait. True if the turn now has it. */
  rejoin(gate: Gate): boolean;
}

type Party = string | undefined;

interface Waiter {
  party: Party;
  gates: Gate[];
  /** The gate whose queue it takes a place in. */
  queue: Gate;
  admit(): void;
}

/** Leaves one place, and half of the queue, for the other parties. */
export function allButOne(width: number, queueLength: number): Share {
  return { width: Math.max(width - 1, 1), queueLength: Math.ceil(queueLength / 2) };
}

/**
 * Lets `width` pieces of work run at once, and turns away what the queue can't hold. The next turn goes to the party
 * with the least running. Parties that are level take turns, and each one's work keeps its order.
 */
export class Gate {
  readonly #whole: Share;
  readonly #share: Share;
  readonly #widths = new Map<Party, number>();
  readonly #running: Party[] = [];
  readonly #waiters = new Set<Waiter>();

  constructor(width: number, queueLength: number, share: Share = { width, queueLength }) {
    this.#whole = { width, queueLength };
    this.#share = share;
  }

  /** Nothing is running or waiting. */
  get idle(): boolean {
    return this.#running.length + this.#waiters.size === 0;
  }

  get running(): number {
    return this.#running.length;
  }

  /** Leaves out work that only another gate holds back. */
  get waiting(): number {
    return [...this.#waiters].filter(({ party }) => !this.#hasRoom(party)).length;
  }

  /** Lets a party run this much at once, in place of its share. With 0, it has its share again. */
  setWidth(party: string, width: number): void {
    if (width === (this.#widths.get(party) ?? 0)) return;
    if (width) this.#widths.set(party, width);
    else this.#widths.delete(party);
    this.#admitWaiters();
  }

  /** Runs `work` when its turn comes. Aborting while it waits gives up its place. */
  async pass<T>(signal: AbortSignal | undefined, work: () => Promise<T>, party?: string): Promise<T> {
    const entered = this.enter(signal, party);
    using _ = entered instanceof Promise ? await entered : entered;
    return await work();
  }

  /**
   * Waits in this gate's queue until all of `gates` have room at once, and holds none of them meanwhile. List the most
   * widely shared first and the least last: the first chooses what is served next, and the last chooses for whom.
   */
  enter(signal: AbortSignal | undefined, party: Party, gates: Gate[] = [this]): Turn | Promise<Turn> {
    signal?.throwIfAborted();
    if (gates.every((gate) => gate.#hasRoom(party))) return Gate.#occupy(gates, party);
    this.#requireQueuePlace(party);
    return new Promise((resolve, reject) => {
      const stopWaiting = (): void => {
        for (const gate of gates) gate.#waiters.delete(waiter);
        signal?.removeEventListener("abort", giveUp);
      };
      const giveUp = (): void => {
        stopWaiting();
        reject(signal?.reason);
      };
      const admit = (): void => {
        stopWaiting();
        resolve(Gate.#occupy(gates, party));
      };
      const waiter: Waiter = { party, gates, queue: this, admit };
      for (const gate of gates) gate.#waiters.add(waiter);
      signal?.addEventListener("abort", giveUp);
    });
  }

  static #occupy(gates: Gate[], party: Party): Turn {
    const held = new Set(gates);
    for (const gate of gates) gate.#running.push(party);
    function leave(left: Gate[]): void {
      for (const gate of left) if (held.delete(gate)) gate.#vacate(party);
      for (const gate of left) gate.#admitWaiters();
    }
    return {
      leave: (gate) => leave([gate]),
      rejoin(gate) {
        if (!held.has(gate) && gate.#hasRoom(party)) {
          held.add(gate);
          gate.#running.push(party);
        }
        return held.has(gate);
      },
      [Symbol.dispose]: () => leave(gates),
    };
  }

  #runningOf(party: Party): number {
    return this.#running.filter((each) => each === party).length;
  }

  #hasRoom(party: Party): boolean {
    const width = this.#widths.get(party) ?? this.#share.width;
    return this.#running.length < this.#whole.width && (!party || this.#runningOf(party) < width);
  }

  #requireQueuePlace(party: Party): void {
    const queued = [...this.#waiters].filter(({ queue }) => queue === this);
    const own = party ? queued.filter((each) => each.party === party) : [];
    if (queued.length >= this.#whole.queueLength || own.length >= this.#share.queueLength) {
      throw new LakehouseError("OVERLOADED", "Too many statements are waiting.", { hint: "Try again in a moment." });
    }
  }

  /** The party has had its turn, so its waiters go behind the others'. */
  #vacate(party: Party): void {
    this.#running.splice(this.#running.indexOf(party), 1);
    for (const waiter of [...this.#waiters].filter((each) => each.party === party)) {
      this.#waiters.delete(waiter);
      this.#waiters.add(waiter);
    }
  }

  #admitWaiters(): void {
    for (let next = this.#next(); next; next = this.#next()) {
      const narrowest = next.gates.at(-1) ?? this;
      (narrowest.#next() ?? next).admit();
    }
  }

  /** Of those for whom all their gates have room. */
  #next(): Waiter | undefined {
    let next: Waiter | undefined;
    for (const waiter of this.#waiters) {
      if (!waiter.gates.every((gate) => gate.#hasRoom(waiter.party))) continue;
      if (!next || this.#runningOf(waiter.party) < this.#runningOf(next.party)) next = waiter;
      if (this.#runningOf(next.party) === 0) break;
    }
    return next;
  }
}
