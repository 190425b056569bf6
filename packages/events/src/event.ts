/** What an event is, and how it travels. Pure. */
import { z } from "zod";

export interface CloudEvent {
  id: string;
  /** Such as `lakehouse.table.committed`. */
  type: string;
  source: string;
  subject: string;
  /** ISO 8601. */
  time: string;
  /** Empty for an event of the whole deployment. */
  project: string;
  /** Any JSON. */
  data: unknown;
  /** The trace of what caused it. */
  traceparent?: string;
}

export const contentType = "application/cloudevents+json";

/** The NATS subject, which is what a subscription's filter matches. */
export function subjectOf({ type, project }: CloudEvent): string {
  return `${type}.${project || "_"}`;
}

/** As in NATS, `*` stands for one word, and a final `>` for one or more. */
export function matches(filter: string, subject: string): boolean {
  const wanted = filter.split(".");
  const words = subject.split(".");
  const fits = wanted.at(-1) === ">" ? words.length >= wanted.length : words.length === wanted.length;
  return fits && wanted.every((word, index) => word === "*" || word === ">" || word === words[index]);
}

/** Structured CloudEvents 1.0, which allows no empty attribute. */
export function encodeEvent(event: CloudEvent): string {
  if (!/^lakehouse(\.[\w-]+){2,}$/.test(subjectOf(event))) throw new Error(`${subjectOf(event)} is not a subject`);
  const { subject, project, ...rest } = event;
  const optional = { subject: subject || undefined, project: project || undefined };
  return JSON.stringify({ specversion: "1.0", datacontenttype: "application/json", ...rest, ...optional });
}

const wireEvent = z.object({
  id: z.string(),
  type: z.string(),
  source: z.string(),
  subject: z.string().default(""),
  time: z.string(),
  project: z.string().default(""),
  data: z.unknown(),
  traceparent: z.string().optional(),
});

/** Undefined for what is not an event of ours. */
export function decodeEvent(text: string): CloudEvent | undefined {
  try {
    return wireEvent.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
