/** What every server does around a request: it is traced, counted and timed. */
import { type LakehouseError, toLakehouseError } from "./errors.ts";
import { counter, histogram } from "./metrics.ts";
import { beginTrace, endSpan, within } from "./trace.ts";

const requests = counter("lakehouse_requests_total", "Requests that have ended, by their gRPC code.", [
  "protocol",
  "method",
  "code",
]);
const durations = histogram("lakehouse_request_duration_seconds", "How long requests took.", ["protocol", "method"]);

export interface Served {
  protocol: "http" | "grpc" | "postgres";
  /** The method, never a path. It may be set once it is known. */
  name: string;
  /** The caller's header. */
  traceparent: unknown;
  /** Another service's own background work, which belongs to no trace. */
  untraced?: boolean;
  /** Set by `work` if it sends an error response itself instead of throwing. */
  failure?: LakehouseError;
}

export async function serveRequest<T>(served: Served, work: (served: Served) => Promise<T>): Promise<T> {
  const started = performance.now();
  const span = served.untraced ? undefined : beginTrace(served.name, "server", served.traceparent);
  try {
    return await within(span, () => work(served));
  } catch (error) {
    served.failure = toLakehouseError(error);
    throw error;
  } finally {
    const { protocol, name: method, failure } = served;
    requests.add({ protocol, method, code: failure?.code ?? "OK" });
    durations.observe({ protocol, method }, (performance.now() - started) / 1000);
    span?.record?.rename(method);
    span?.record?.set({ "lakehouse.protocol": protocol });
    if (span) endSpan(span, failure);
  }
}
