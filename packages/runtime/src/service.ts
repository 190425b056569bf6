/** The interface of a running service, and its ordered shutdown. */
import type { Log } from "./log.ts";

/** Fails if a part can't be reached. */
export type Check = () => unknown;

export interface RunningService {
  /** The parts without which it can serve nothing, and is not ready. */
  needs?: Record<string, Check>;
  /** The parts without which it serves less. */
  uses?: Record<string, Check>;
  /** Where its gRPC server listens, as `host:port`. */
  address: string;
  /** It will stop soon: it goes on serving, but sends its clients elsewhere. */
  leave?(): void;
  /** Stops taking work, finishes what it has, and lets go of everything. */
  stop(): Promise<void>;
}

export interface Shutdown {
  /** Adds a phase. Phases run in the reverse of the order in which they were added. */
  add(name: string, stop: () => unknown): void;
  run(): Promise<void>;
}

/** A phase that fails is logged, and doesn't keep the others from running. */
export function createShutdown(log: Log): Shutdown {
  const phases: [string, () => unknown][] = [];
  return {
    add: (name, stop) => void phases.push([name, stop]),
    async run() {
      for (const [name, stop] of phases.splice(0).reverse()) {
        try {
          await stop();
        } catch (err) {
          log.error({ err }, `could not stop ${name}`);
        }
      }
    },
  };
}
