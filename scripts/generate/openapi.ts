/** The OpenAPI 3.1 document, from the same routes that the gateway serves. */

import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { httpHeadersOf, isChange, isJsonInQuery, type Route } from "@lakehouse/rest";
import { described, enumSchema, fieldSchema, nameOf, objectSchema, referenceTo, type Schema } from "./json-schema.ts";
import { type Api, commentOf, typesUnder } from "./protos.ts";

const json = (schema: Schema) => ({ "application/json": { schema } });
const bytes = { schema: { type: "string", format: "binary" } };

export function openApi(api: Api): object {
  const byPath = Map.groupBy(api.routes, ({ template }) => template);
  const paths = [...byPath].map(([template, routes]) => [
    template,
    Object.fromEntries(routes.map((route) => [route.httpMethod.toLowerCase(), operation(route)])),
  ]);
  const failure = { type: "object", properties: { error: referenceTo(api.error) }, required: ["error"] };
  return {
    openapi: "3.1.0",
    info: { title: "Lakehouse", version: "v1", description: "A governed SQL warehouse on your own object storage." },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    tags: api.services.map((service) => ({ name: service.name, ...described(commentOf(service)) })),
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      parameters: { IdempotencyKey: idempotencyKey },
      responses: { Failure: { description: "The call failed.", content: json(failure) } },
      schemas: schemas(api),
    },
  };
}

const idempotencyKey = {
  name: "Idempotency-Key",
  in: "header",
  required: false,
  description: "A change that is sent again with the same key gives the first answer, and is not applied again.",
  schema: { type: "string", maxLength: 255, pattern: "^[ -~]*$" },
};

function operation(route: Route): object {
  const { method, kind, hasBody, pathFields, otherFields, request } = route;
  return {
    operationId: method.localName,
    tags: [method.parent.name],
    ...described(commentOf(method)),
    parameters: [
      ...pathFields.map((field) => parameter(field, "path")),
      ...(hasBody ? [] : otherFields).map((field) => parameter(field, "query")),
      ...(isChange(method) ? [{ $ref: "#/components/parameters/IdempotencyKey" }] : []),
    ],
    ...(hasBody && { requestBody: { content: json(referenceTo(request)) } }),
    ...(kind === "upload" && { requestBody: { required: true, content: { "application/octet-stream": bytes } } }),
    responses: { 200: success(route), default: { $ref: "#/components/responses/Failure" } },
  };
}

function parameter(field: DescField, place: "path" | "query"): object {
  const schema = fieldSchema(field);
  const form = isJsonInQuery(field) ? { content: json(schema) } : { schema };
  return { name: field.jsonName, in: place, required: place === "path", ...described(commentOf(field)), ...form };
}

function success({ kind, response }: Route): object {
  if (kind === "events") {
    const content = { "text/event-stream": { schema: referenceTo(response) } };
    return { description: "Server-sent events, each with this as its data.", content };
  }
  if (kind !== "download") return { description: "Success.", content: json(referenceTo(response)) };
  const headers = httpHeadersOf(response)
    .filter(([name]) => name !== "Content-Type")
    .map(([name, field]) => [name, { ...described(commentOf(field)), schema: fieldSchema(field) }]);
  return { description: "The file.", headers: Object.fromEntries(headers), content: { "*/*": bytes } };
}

function schemas({ routes, error }: Api): Record<string, Schema> {
  const answers = [error, ...routes.filter(({ kind }) => kind !== "download").map(({ response }) => response)];
  const inRequests = typesUnder(routes.flatMap(({ otherFields }) => otherFields));
  const all = new Set([...answers, ...typesUnder(answers.flatMap(({ fields }) => fields)), ...inRequests]);
  const object = (message: DescMessage, fields: DescField[], isRequest: boolean) => ({
    ...described(commentOf(message)),
    ...objectSchema(fields, isRequest ? "request" : "answer"),
  });
  const entries: [string, Schema][] = [...all].map((type) => [
    nameOf(type),
    type.kind === "enum" ? enumSchema(type) : object(type, type.fields, inRequests.includes(type)),
  ]);
  for (const { hasBody, request, otherFields } of routes) {
    if (hasBody) entries.push([nameOf(request), object(request, otherFields, true)]);
  }
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
