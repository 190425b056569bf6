/**
 * Reads `google.api.http` options. The subset that we serve, with anything else refused:
 *
 * - a path of literal segments and `{field}` variables that are strings, with an optional `:verb`;
 * - `body: "*"`, or no body, and then the other fields are query parameters;
 * - streams whose messages are a oneof of `header` and `data`. The data is the HTTP body. An upload's header is
 *   given in the URL, and a download's comes in HTTP headers;
 * - streams of answers that have just an `event` and a `cursor`. They are server-sent events.
 */
import { type DescField, type DescMessage, type DescMethod, getOption, ScalarType } from "@bufbuild/protobuf";
import { http } from "@lakehouse/proto/google/api/annotations_pb";

export interface Route {
  method: DescMethod;
  kind: "unary" | "upload" | "download" | "events";
  httpMethod: string;
  /** As in the proto, with variables under their JSON names. */
  template: string;
  /** Matches a path as it is on the wire, with one group for each of `pathFields`. */
  pattern: RegExp;
  /** For an upload, its header. */
  request: DescMessage;
  /** For a download, its header, and for a stream of events, one event. */
  response: DescMessage;
  hasBody: boolean;
  pathFields: DescField[];
  /** The fields that are in the JSON body if there is one, and otherwise in the query. */
  otherFields: DescField[];
}

const kinds = { unary: "unary", client_streaming: "upload", server_streaming: "download" } as const;
const variable = /\{(\w+)\}/g;

export function routeOf(method: DescMethod): Route {
  const refuse = (problem: string): never => {
    throw new Error(`${method.parent.typeName}.${method.name} can't be served over REST: ${problem}`);
  };
  const headerOf = (message: DescMessage) => streamHeader(message) ?? refuse("its stream is not of header and data");

  const { pattern: rule, body } = getOption(method, http);
  const path = rule.value ?? refuse("it has no google.api.http option");
  if (!/^(\/([a-z0-9-]+|\{\w+\}))+(:[a-zA-Z]+)?$/.test(path)) refuse(`the path ${path} is outside the subset`);
  const event = method.methodKind === "server_streaming" ? streamEvent(method.output) : undefined;
  const plainKind = method.methodKind === "bidi_streaming" ? refuse("it streams both ways") : kinds[method.methodKind];
  const kind = event ? "events" : plainKind;
  if (body && body !== "*") refuse('its body is not "*"');
  if (body && (kind === "upload" || rule.case === "get" || rule.case === "delete")) refuse("it can't have a JSON body");

  const request = kind === "upload" ? headerOf(method.input) : method.input;
  const fieldNamed = (name: string | undefined) =>
    request.fields.find((field) => field.name === name && isScalar(field, ScalarType.STRING)) ??
    refuse(`{${name}} is not a string field`);
  const pathFields = [...path.matchAll(variable)].map(([, name]) => fieldNamed(name));
  return {
    method,
    kind,
    httpMethod: String(rule.case).toUpperCase(),
    template: path.replace(variable, (_, name) => `{${fieldNamed(name).jsonName}}`),
    pattern: new RegExp(`^${path.replace(variable, "([^/]+)")}$`),
    request,
    response: kind === "download" ? headerOf(method.output) : (event ?? method.output),
    hasBody: body === "*",
    pathFields,
    otherFields: request.fields.filter((field) => !pathFields.includes(field)),
  };
}

function streamHeader({ fields, field: { header, data } }: DescMessage): DescMessage | undefined {
  const fits = fields.length === 2 && header?.oneof?.name === "part" && data?.oneof && isScalar(data, ScalarType.BYTES);
  return fits ? header.message : undefined;
}

function streamEvent({ fields, field: { event, cursor } }: DescMessage): DescMessage | undefined {
  return fields.length === 2 && cursor && isScalar(cursor, ScalarType.STRING) ? event?.message : undefined;
}

function isScalar(field: DescField, type: ScalarType): boolean {
  return field.fieldKind === "scalar" && field.scalar === type;
}
