/** Fields outside a JSON body: in query parameters, and in a download's HTTP headers. */
import { type DescField, type DescMessage, type JsonObject, type JsonValue, ScalarType } from "@bufbuild/protobuf";

/** Whether a query parameter holds JSON text. Strings, numbers, booleans, enums and times are written bare. */
export function isJsonInQuery(field: DescField): boolean {
  const bareMessages = ["google.protobuf.Timestamp", "google.protobuf.Duration"];
  return field.fieldKind === "map" || (field.message !== undefined && !bareMessages.includes(field.message.typeName));
}

/** A list is a repeated parameter. */
export function toQueryValues(field: DescField, value: JsonValue): string[] {
  const items = field.fieldKind === "list" ? (value as JsonValue[]) : [value];
  return items.map((item) => (isJsonInQuery(field) ? JSON.stringify(item) : String(item)));
}

/** Text that doesn't fit the field is left as it is, for the message's decoder to refuse. */
export function fromText(field: DescField, text: string): JsonValue {
  return field.scalar === ScalarType.BOOL && (text === "true" || text === "false") ? text === "true" : text;
}

const standardHeaders: Record<string, string> = { size_bytes: "Content-Length", media_type: "Content-Type" };

/** The HTTP header of each field that has one: `snapshot_id` is `Lakehouse-Snapshot-Id`. Messages have none. */
export function httpHeadersOf(header: DescMessage): [name: string, field: DescField][] {
  const ownName = (name: string) => `Lakehouse${`_${name}`.replace(/_(.)/g, (_, first) => `-${first.toUpperCase()}`)}`;
  return header.fields
    .filter((field) => !field.message && field.fieldKind !== "map")
    .map((field) => [standardHeaders[field.name] ?? ownName(field.name), field]);
}

/** Our own headers hold percent-encoded values, with commas between those of a list. */
export function toHttpHeaders(header: DescMessage, json: JsonObject): Record<string, string> {
  const headers = httpHeadersOf(header).map(([name, field]) => {
    const values = toQueryValues(field, json[field.jsonName] ?? "");
    return [name, (field.name in standardHeaders ? values : values.map(encodeURIComponent)).join(",")];
  });
  return Object.fromEntries(headers.filter(([, text]) => text));
}

export function fromHttpHeaders(header: DescMessage, get: (name: string) => string | undefined): JsonObject {
  const entries = httpHeadersOf(header).flatMap(([name, field]) => {
    const text = get(name);
    if (!text) return [];
    const read = (item: string) => fromText(field, decodeURIComponent(item));
    return [[field.jsonName, field.fieldKind === "list" ? text.split(",").map(read) : read(text)]];
  });
  return Object.fromEntries(entries);
}
