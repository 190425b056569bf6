import { outboxIn } from "@lakehouse/events/outbox";

export const { announce, drain: drainOutbox } = outboxIn("sharing.outbox");
