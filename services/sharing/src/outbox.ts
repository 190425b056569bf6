import { outboxIn } from "@lakehouse/events";

export const { announce, drain: drainOutbox } = outboxIn("sharing.outbox");
