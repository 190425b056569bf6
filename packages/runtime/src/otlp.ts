/** Exports spans by OTLP. OpenTelemetry's SDK takes a while to load, so that happens only if there is somewhere to send them. */
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { LakehouseError } from "./errors.ts";
import type { Log } from "./log.ts";
import type { Settings } from "./settings.ts";
import { recordSpansWith } from "./trace.ts";

const endpoint = z.url({ protocol: /^https?$/, error: "expected a URL such as http://collector:4318" }).optional();

export const otlpSettings = {
  OTEL_EXPORTER_OTLP_ENDPOINT: endpoint.describe(
    "An OpenTelemetry collector, to send traces to. The other standard `OTEL_*` variables then apply too.",
  ),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint.describe("In its place, the whole URL for traces."),
};

const flushForMs = 3000;

/** Returns a function that flushes the remaining spans. The SDK reads its settings from `process.env`. */
export async function exportTraces(
  service: string,
  settings: Settings<typeof otlpSettings>,
  log: Log,
): Promise<() => Promise<void>> {
  if (!settings.OTEL_EXPORTER_OTLP_ENDPOINT && !settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) return async () => {};
  const [{ startNodeSdk }, api] = await Promise.all([import("@opentelemetry/sdk-node"), import("@opentelemetry/api")]);
  const sdk = startNodeSdk({
    resourceAttributes: { "service.name": process.env.OTEL_SERVICE_NAME || service },
    metricReaders: [],
    logRecordProcessors: [],
    logLevel: "warn",
  });
  // The SDK would write lines that aren't JSON, one for each failed export.
  let warnedAt = 0;
  function warn(detail: unknown): void {
    if (Date.now() - warnedAt < 60_000) return;
    warnedAt = Date.now();
    log.warn({ detail: String(detail).slice(0, 300) }, "can't export traces");
  }
  const logger = { error: warn, warn, info: warn, debug: warn, verbose: warn };
  api.diag.setLogger(logger, { logLevel: api.DiagLogLevel.WARN, suppressOverrideMessage: true });

  const tracer = api.trace.getTracer("lakehouse");
  const { SERVER: server, INTERNAL: internal, PRODUCER: producer, CONSUMER: consumer } = api.SpanKind;
  const kinds = { server, internal, producer, consumer };
  recordSpansWith((name, kind, parent) => {
    const above = parent && {
      traceId: parent.traceId,
      spanId: parent.spanId,
      traceFlags: Number(parent.sampled),
      isRemote: kind !== "internal",
    };
    const context = above ? api.trace.setSpanContext(api.ROOT_CONTEXT, above) : api.ROOT_CONTEXT;
    const span = tracer.startSpan(name, { kind: kinds[kind] }, context);
    function end(failure: unknown): void {
      if (failure) {
        const reason = failure instanceof LakehouseError ? failure.reason : (failure as Error).name;
        span.setAttribute("error.type", reason).setStatus({ code: api.SpanStatusCode.ERROR });
      }
      span.end();
    }
    const { traceId, spanId } = span.spanContext();
    return {
      traceId,
      spanId,
      sampled: span.isRecording(),
      record: { rename: (to) => span.updateName(to), set: (attributes) => span.setAttributes(attributes), end },
    };
  });
  // With OTEL_SDK_DISABLED or no exporter, the tracer gives no ids.
  if (!api.isSpanContextValid(tracer.startSpan("").spanContext())) recordSpansWith(undefined);

  return async () => {
    recordSpansWith(undefined);
    await Promise.race([sdk.shutdown().catch(warn), sleep(flushForMs, undefined, { ref: false })]);
  };
}
