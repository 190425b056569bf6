/** Builds a request message from a path, a query and a JSON body. Pure, and strict: nothing is ignored. */
import {
  type DescField,
  type DescMessage,
  fromJson,
  type JsonObject,
  type JsonValue,
  type Message,
  ScalarType,
} from "@bufbuild/protobuf";
import { fromText, isJsonInQuery, parseStrictJson, type Route } from "@lakehouse/rest";
import { LakehouseError } from "@lakehouse/runtime/errors";

const invalid = (message: string, hint?: string) => new LakehouseError("INVALID_REQUEST", message, { hint });
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeRequest(route: Route, path: string, query: string, body: Uint8Array | undefined): Message {
  const inQuery = readQuery(route.hasBody ? [] : route.otherFields, query);
  const json = body?.length ? readBody(body) : inQuery;
  const variables = route.pattern.exec(path)?.slice(1) ?? [];
  for (const [index, { name, jsonName }] of route.pathFields.entries()) {
    const value = percentDecode(variables[index] ?? "");
    if ((json[jsonName] ?? json[name] ?? value) !== value)
      throw invalid(`The body's ${jsonName} differs from the path's.`);
    delete json[name];
    json[jsonName] = value;
  }
  try {
    return fromJson(route.request, json);
  } catch {
    throw explain(route.request, json);
  }
}

export function readBody(body: Uint8Array): JsonObject {
  let text: string;
  try {
    text = utf8.decode(body);
  } catch {
    throw invalid("The body is not valid UTF-8.");
  }
  const json = parseStrictJson(text, "The body");
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw invalid("The body must be a JSON object.");
  return json;
}

function readQuery(fields: DescField[], query: string): JsonObject {
  const json: JsonObject = {};
  for (const pair of query.replaceAll("+", " ").split("&").filter(Boolean)) {
    const [key = "", ...rest] = pair.split("=").map(percentDecode);
    const field = fieldNamed(fields, key);
    if (!field) throw unknown("query parameter", key, fields);
    const { jsonName } = field;
    const text = rest.join("=");
    const value = isJsonInQuery(field) ? parseStrictJson(text, jsonName) : fromText(field, text);
    if (field.fieldKind === "list") json[jsonName] = [...((json[jsonName] ?? []) as JsonValue[]), value];
    else if (Object.hasOwn(json, jsonName)) throw invalid(`The query gives ${jsonName} twice.`);
    else json[jsonName] = value;
  }
  return json;
}

function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid("The URL is not valid percent-encoded UTF-8.");
  }
}

function fieldNamed(fields: DescField[], key: string): DescField | undefined {
  return fields.find(({ name, jsonName }) => key === jsonName || key === name);
}

function unknown(what: string, key: string, fields: DescField[]): LakehouseError {
  const hint = `This route takes ${fields.map(({ jsonName }) => jsonName).join(", ") || "none"}.`;
  return invalid(`There is no ${what} ${JSON.stringify(key.slice(0, 100))}.`, hint);
}

/** Finds the field that the decoder refused, to say so in the caller's own terms. */
function explain(schema: DescMessage, json: JsonObject): LakehouseError {
  for (const [key, value] of Object.entries(json)) {
    const field = fieldNamed(schema.fields, key);
    if (!field) return unknown("field", key, schema.fields);
    try {
      fromJson(schema, { [key]: value });
    } catch {
      return invalid(
        `The value of ${key} doesn't fit.`,
        `It takes ${field.fieldKind === "list" ? "a list, each " : ""}${expected(field)}.`,
      );
    }
  }
  return invalid("The request gives a field twice, or two that exclude each other.");
}

function expected(field: DescField): string {
  if (field.fieldKind === "map") return "an object";
  if (field.enum)
    return `one of ${field.enum.values
      .slice(1)
      .map(({ name }) => name)
      .join(", ")}`;
  if (field.message?.name === "Timestamp") return "a time such as 2030-01-31T09:00:00Z";
  if (field.message?.name === "Value") return "JSON that is not deeply nested";
  if (field.message) return `a ${field.message.name}, as /openapi.json describes`;
  if (field.scalar === ScalarType.STRING) return "a string";
  return field.scalar === ScalarType.BOOL
    ? "true or false"
    : `a value of type ${ScalarType[field.scalar].toLowerCase()}`;
}
