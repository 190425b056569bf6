import { inTrace } from "@lakehouse/runtime";
import type { CloudEvent } from "./event.ts";

/** Sending an event and handling it are spans in the trace of what caused it, if it has one. */
export function inTraceOf<T>(event: CloudEvent, kind: "producer" | "consumer", work: () => Promise<T>): Promise<T> {
  const { id, type, traceparent } = event;
  if (!traceparent) return work();
  const name = `${kind === "producer" ? "publish" : "process"} ${type}`;
  return inTrace({ name, kind, traceparent, attributes: { "messaging.message.id": id } }, work);
}
