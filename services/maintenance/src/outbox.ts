import { outboxIn } from "@lakehouse/events";

export const { announce, drain: drainOutbox } = outboxIn("maintenance.outbox");
