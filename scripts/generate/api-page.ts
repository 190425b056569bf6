import type { DescEnum, DescField, DescMessage } from "@bufbuild/protobuf";
import { httpHeadersOf, isWellKnown, type Route } from "@lakehouse/rest";
import { itemSchema, nameOf } from "./json-schema.ts";
import { code, page, table } from "./markdown.ts";
import { type Api, commentOf, typesUnder } from "./protos.ts";

const conventions = `The gateway serves each method over gRPC (package \`lakehouse.v1\`, with health and reflection) and over REST.
Every call needs \`Authorization: Bearer TOKEN\`, except \`GET /healthz\`, \`GET /readyz\` and \`GET /openapi.json\`.

- JSON names are camelCase, and enums are written by name. An answer has every field but unset messages and times.
- Counts, ids and sizes are JSON numbers. Inside \`rows\`, integers of 64 bits or more and decimals are strings.
- Unknown fields and query parameters are refused, and so is a number that would change as a 64-bit float.
- In a query, a list is a repeated parameter, and a message or a map is JSON text.
- A JSON body may take 16 MiB, and a gRPC message 80 MiB. Uploads and downloads stream.
- Hanging up cancels a call. A failure in the middle of a large answer breaks the connection.
- A list gives 100 items, or a \`pageSize\` of up to 1,000, and \`nextPageToken\`. Send that as \`pageToken\` until it is empty.
- Failed sign-ins are [slowed, and then refused](../identity.md#tokens).
- A failure has one [form](errors.md). The header \`Lakehouse-Request-Id\` finds a REST call in the logs.`;

export function apiPage({ services, routes }: Api): string {
  const types = typesUnder(routes.flatMap(({ request, response }) => [...request.fields, ...response.fields]));
  return page("API", "proto/lakehouse/v1", [
    conventions,
    table(
      ["Method", "REST"],
      routes.map(({ method: { name }, httpMethod, template }) => [link(name), code(`${httpMethod} ${template}`)]),
    ),
    ...services.flatMap((service) => [
      `## ${service.name}`,
      commentOf(service),
      ...routes.filter(({ method }) => method.parent === service).flatMap(describeRoute),
    ]),
    "## Types",
    ...types.flatMap(describeType),
  ]);
}

function describeRoute(route: Route): string[] {
  const { method, kind, httpMethod, template, request, response, hasBody, pathFields } = route;
  const placeOf = (field: DescField) => (pathFields.includes(field) ? "path" : hasBody ? "body" : "query");
  const answers =
    kind === "download" ? httpHeadersOf(response) : response.fields.map((field) => [field.jsonName, field] as const);
  return [
    `### ${method.name}`,
    code(`${httpMethod} ${template}`),
    commentOf(method),
    table(
      ["Request", "In", "Type", "Meaning"],
      request.fields.map((field) => [code(field.jsonName), placeOf(field), typeOf(field), commentOf(field)]),
    ),
    table(
      [kind === "download" ? "Header" : "Answer", "Type", "Meaning"],
      answers.map(([name, field]) => [code(name), typeOf(field), commentOf(field)]),
    ),
  ];
}

export function describeType(type: DescMessage | DescEnum): string[] {
  const members =
    type.kind === "enum"
      ? table(
          ["Value", "Meaning"],
          type.values.slice(1).map((value) => [code(value.name), commentOf(value)]),
        )
      : table(
          ["Field", "Type", "Meaning"],
          type.fields.map((field) => [code(field.jsonName), typeOf(field), commentOf(field)]),
        );
  return [`### ${nameOf(type)}`, commentOf(type), members];
}

function typeOf(field: DescField): string {
  const own = field.enum ?? (field.message && !isWellKnown(field.message) ? field.message : undefined);
  const { type = "any JSON", format } = itemSchema(field);
  const item = own ? link(nameOf(own)) : (format ?? type);
  return field.fieldKind === "list" || field.fieldKind === "map" ? `${field.fieldKind} of ${item}` : item;
}

const link = (heading: string) => `[${heading}](#${heading.toLowerCase().replaceAll(".", "")})`;
