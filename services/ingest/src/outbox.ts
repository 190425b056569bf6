import { outboxIn } from "@lakehouse/events";

export const { announce, drain: drainOutbox } = outboxIn("ingest.outbox");
