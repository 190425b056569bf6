/** The event bus. It only speeds up delivery: Postgres remains the source of truth. */
import { type Log, pemFile, type Settings } from "@lakehouse/runtime";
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
  LAKEHOUSE_NATS_CA_FILE: pemFile
    .optional()
    .describe(
      "A PEM file of the authorities to trust for its certificate, in place of the usual ones. It requires TLS.",
    ),
};

export type Handler = (event: CloudEvent) => unknown;

export interface Bus {
  /**
   * Resolves once the event is stored; a recent id is stored only once. With NATS down it rejects promptly.
   * An event that is too large for NATS is logged and left out, since it would hold up all later ones.
   */
  publish(event: CloudEvent): Promise<void>;
  /**
   * Gives each matching event, at least once, to one of the subscribers that share `durableName`. A new name begins
   * with the events that the bus still holds. If `handler` fails, its event comes again, perhaps after later ones.
   * Subjects are `<type>.<project or _>`; a filter begins with `lakehouse.` and may hold `*` and `>`.
   */
  subscribe(durableName: string, subjectFilter: string, handler: Handler): void;
  /** Fails unless events can be stored now. */
  check(): Promise<unknown>;
  /** Waits for handlers that are running. */
  close(): Promise<void>;
}

/** Never waits for NATS, and keeps trying to reach it. */
export function openBus(settings: Settings<typeof busSettings>, log: Log): Bus {
  const { LAKEHOUSE_NATS_URL: url, LAKEHOUSE_NATS_CA_FILE: caFile } = settings;
  return url ? createNatsBus(new URL(url), caFile, log) : createMemoryBus(log);
}
