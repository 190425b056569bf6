import { gauge } from "@lakehouse/runtime";

export const eventLag = gauge("lakehouse_event_lag_seconds", "The age of the oldest event that waits at a stage.");
