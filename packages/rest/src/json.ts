/** REST's JSON is protobuf's, but defaults are written out and 64-bit fields, all far below 2^53, are numbers. */
import {
  type DescField,
  type DescMessage,
  type JsonObject,
  type JsonValue,
  type Message,
  ScalarType,
  toJson,
} from "@bufbuild/protobuf";

const wideTypes: unknown[] = [
  ScalarType.INT64,
  ScalarType.UINT64,
  ScalarType.SINT64,
  ScalarType.FIXED64,
  ScalarType.SFIXED64,
];

export const isWideInteger = (field: DescField): boolean => wideTypes.includes(field.scalar);

/** These have JSON forms of their own. */
export const isWellKnown = (message: DescMessage): boolean => message.typeName.startsWith("google.protobuf.");

export function toRestJson(schema: DescMessage, message: Message): JsonObject {
  return withNumbers(schema, toJson(schema, message, { alwaysEmitImplicit: true }) as JsonObject);
}

function withNumbers(schema: DescMessage, json: JsonObject): JsonObject {
  for (const field of schema.fields) {
    const value = json[field.jsonName];
    const convert = converterOf(field);
    if (value === undefined || !convert) continue;
    if (field.fieldKind === "list") json[field.jsonName] = (value as JsonValue[]).map(convert);
    else if (field.fieldKind !== "map") json[field.jsonName] = convert(value);
    else
      json[field.jsonName] = Object.fromEntries(
        Object.entries(value as JsonObject).map(([key, item]) => [key, convert(item)]),
      );
  }
  return json;
}

function converterOf(field: DescField): ((value: JsonValue) => JsonValue) | undefined {
  const { message } = field;
  if (message && !isWellKnown(message)) return (value) => withNumbers(message, value as JsonObject);
  return isWideInteger(field) ? Number : undefined;
}
