/**
 * The trace that the running code belongs to. Every request has one, for its answer, its history and its logs.
 * Spans are made only once `otlp.ts` has given a recorder: until then a step costs one check.
 */
import { AsyncLocalStorage } from "node:async_hooks";

export type Attributes = Record<string, string | number | boolean | undefined>;
export type SpanKind = "server" | "internal" | "producer" | "consumer";

export interface Ids {
  traceId: string;
  spanId: string;
  sampled: boolean;
}

export interface Span extends Ids {
  /** A failure is recorded by its reason alone, since its message can quote a row. */
  record?: { rename(name: string): void; set(attributes: Attributes): void; end(failure?: unknown): void };
  /** Once set, a loop or a timer that the request happened to start is no longer part of its trace. */
  ended?: boolean;
}

export type Recorder = (name: string, kind: SpanKind, parent: Ids | undefined) => Span;

const running = new AsyncLocalStorage<Span | undefined>();
let recorder: Recorder | undefined;

export function recordSpansWith(given: Recorder | undefined): void {
  recorder = given;
}

function current(): Span | undefined {
  const span = running.getStore();
  return span?.ended ? undefined : span;
}

export const currentTraceId = (): string | undefined => current()?.traceId;

/** As the W3C's header. */
export function currentTraceparent(): string | undefined {
  const span = current();
  return span && `00-${span.traceId}-${span.spanId}-0${Number(span.sampled)}`;
}

/** Undefined for what is not a valid header, which then counts as absent. */
export function parseTraceparent(text: unknown): Ids | undefined {
  if (typeof text !== "string") return undefined;
  const header = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-.*)?$/;
  const [, version, traceId, spanId, flags = "", more] = header.exec(text) ?? [];
  if (!traceId || !spanId || (version === "00" && more)) return undefined;
  return { traceId, spanId, sampled: Number.parseInt(flags, 16) % 2 === 1 };
}

/** Continues the trace of `traceparent`, or else starts one. */
export function beginTrace(name: string, kind: SpanKind, traceparent: unknown): Span {
  const parent = parseTraceparent(traceparent);
  if (recorder) return recorder(name, kind, parent);
  if (parent) return parent;
  const traceId = crypto.randomUUID().replaceAll("-", "");
  return { traceId, spanId: traceId.slice(16), sampled: false };
}

export const within = <T>(span: Span | undefined, work: () => T): T => running.run(span, work);

export function endSpan(span: Span, failure?: unknown): void {
  span.ended = true;
  span.record?.end(failure);
}

async function during<T>(span: Span, work: () => Promise<T>, attributes?: Attributes): Promise<T> {
  let failure: unknown;
  try {
    if (attributes) span.record?.set(attributes);
    return await within(span, work);
  } catch (error) {
    failure = error;
    throw error;
  } finally {
    endSpan(span, failure);
  }
}

/** Runs work in a trace when no request carries one: for a job, the load of a drop, or an event. */
export function inTrace<T>(
  { name, kind = "internal", traceparent, attributes }: Start,
  work: () => Promise<T>,
): Promise<T> {
  return during(beginTrace(name, kind, traceparent), work, attributes);
}

interface Start {
  name: string;
  kind?: SpanKind;
  traceparent?: string | null;
  attributes?: Attributes;
}

function beginStep(name: string): Span | undefined {
  const parent = recorder && current();
  return parent?.sampled ? recorder?.(name, "internal", parent) : undefined;
}

/** A step of the current trace. */
export function span<T>(name: string, work: () => Promise<T>): Promise<T> {
  const step = beginStep(name);
  return step ? during(step, work) : work();
}

/** A step that lasts until its stream has been read. */
export function spanOfStream<T>(name: string, stream: AsyncGenerator<T>): AsyncGenerator<T> {
  const step = beginStep(name);
  const next = () => within(step, () => stream.next());
  async function* follow(begun: Span): AsyncGenerator<T> {
    let failure: unknown;
    try {
      for (let item = await next(); !item.done; item = await next()) yield item.value;
    } catch (error) {
      failure = error;
      throw error;
    } finally {
      await stream.return(undefined);
      endSpan(begun, failure);
    }
  }
  return step ? follow(step) : stream;
}

/** Adds to the current span. Never a statement's text, a row's value or a credential. */
export function annotate(attributes: Attributes): void {
  if (recorder) current()?.record?.set(attributes);
}
