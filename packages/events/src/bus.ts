/** The event bus. It makes things prompt; the truth is in Postgres. */
import type { Log } from "@lakehouse/runtime/log";
import type { Settings } from "@lakehouse/runtime/settings";
import { z } from "zod";
import type { CloudEvent } from "./event.ts";
import { createMemoryBus } from "./memory-bus.ts";
import { createNatsBus } from "./nats-bus.ts";

export type { CloudEvent } from "./event.ts";

export const busSettings = {
  LAKEHOUSE_NATS_URL: z
    .url({ protocol: /^(nats|tls)$/, error: "expected nats://host:4222, or tls://user:password@host:4222" })
    .optional()
    .describe("A NATS server with JetStream. If unset, events pass in memory, within one process."),
};

export type Handler = (event: CloudEvent) => unknown;

export interface Bus {
  /** Resolves once the event is stored; a recent id is stored only once. With NATS down it rejects promptly. */
  publish(event: CloudEvent): Promise<void>;
  /**
   * Gives each matching event, at least once, to one of the subscribers that share `durableName`. A new name begins
   * with the events that the bus still holds. If `handler` fails, its event comes again, perhaps after later ones.
   * Subjects are `<type>.<project or _>`; a filter begins with `lakehouse.` and may hold `*` and `>`.
   */
  subscribe(durableName: string, subjectFilter: string, handler: Handler): void;
  /** Waits for handlers that are running. */
  close(): Promise<void>;
}

/** Never waits for NATS, and keeps trying to reach it. */
export function openBus({ LAKEHOUSE_NATS_URL: url }: Settings<typeof busSettings>, log: Log): Bus {
  return url ? createNatsBus(new URL(url), log) : createMemoryBus(log);
}
