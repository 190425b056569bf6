export { type Bus, busSettings, type CloudEvent, openBus } from "./bus.ts";
export { eventLag } from "./lag.ts";
export { outboxIn } from "./outbox.ts";
export { sendReports } from "./reports.ts";
