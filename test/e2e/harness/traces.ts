/** Reads traces from what was posted to an OTLP receiver as JSON. */

type Attributes = { key: string; value: { stringValue?: string } }[];

interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  attributes: Attributes;
}

export interface Export {
  resourceSpans: { resource: { attributes: Attributes }; scopeSpans: { spans: Span[] }[] }[];
}

export const attribute = (attributes: Attributes, name: string) =>
  attributes.find(({ key }) => key === name)?.value.stringValue;

export function spansIn(bodies: Export[], traceId: string) {
  return bodies
    .flatMap(({ resourceSpans }) => resourceSpans)
    .flatMap(({ resource, scopeSpans }) =>
      scopeSpans
        .flatMap(({ spans }) => spans)
        .filter((span) => span.traceId === traceId)
        .map((span) => ({ ...span, title: `${attribute(resource.attributes, "service.name")}: ${span.name}` })),
    );
}

/** Each span, under the titles of those above it. */
export function pathsIn(bodies: Export[], traceId: string): string[] {
  const spans = spansIn(bodies, traceId);
  const pathTo = (id: string | undefined): string[] => {
    const span = spans.find(({ spanId }) => spanId === id);
    return span ? [...pathTo(span.parentSpanId), span.title.replace("lakehouse-", "")] : id ? [id] : [];
  };
  return spans.map(({ spanId }) => pathTo(spanId).join(" > "));
}
