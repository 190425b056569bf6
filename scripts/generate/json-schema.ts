/** JSON Schema for messages, in REST's form of JSON. */
import { type DescEnum, type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { isWellKnown, isWideInteger } from "@lakehouse/rest";
import { commentOf } from "./protos.ts";

export interface Schema {
  type?: string;
  format?: string;
  [keyword: string]: unknown;
}

const wellKnown: Record<string, Schema> = {
  Timestamp: { type: "string", format: "date-time" },
  Duration: { type: "string" },
  Struct: { type: "object" },
  ListValue: { type: "array", items: {} },
  Value: {},
};

const scalars: Partial<Record<ScalarType, Schema>> = {
  [ScalarType.STRING]: { type: "string" },
  [ScalarType.BOOL]: { type: "boolean" },
  [ScalarType.BYTES]: { type: "string", contentEncoding: "base64" },
  [ScalarType.INT32]: { type: "integer", format: "int32" },
  [ScalarType.DOUBLE]: { type: "number", format: "double" },
};

export const nameOf = ({ typeName }: DescMessage | DescEnum): string => typeName.replace("lakehouse.v1.", "");

export const referenceTo = (type: DescMessage | DescEnum): Schema => ({ $ref: `#/components/schemas/${nameOf(type)}` });

export const described = (text: string): { description?: string } => (text ? { description: text } : {});

/** The schema of a field's value, or of each of its values. */
export function itemSchema(field: DescField): Schema {
  if (field.enum) return referenceTo(field.enum);
  if (field.message && !isWellKnown(field.message)) return referenceTo(field.message);
  if (isWideInteger(field)) return { type: "integer", format: "int64" };
  const schema = field.message ? wellKnown[field.message.name] : scalars[field.scalar];
  if (!schema) throw new Error(`${field} has a type that json-schema.ts doesn't know yet`);
  return schema;
}

export function fieldSchema(field: DescField): Schema {
  if (field.fieldKind === "list") return { type: "array", items: itemSchema(field) };
  return field.fieldKind === "map" ? { type: "object", additionalProperties: itemSchema(field) } : itemSchema(field);
}

/** A request may leave out any field, and may add none. An answer has every field that has a default. */
export function objectSchema(fields: DescField[], role: "request" | "answer"): Schema {
  const properties = fields.map((field) => [field.jsonName, { ...fieldSchema(field), ...described(commentOf(field)) }]);
  const required = fields
    .filter(({ presence }) => presence === FeatureSet_FieldPresence.IMPLICIT)
    .map(({ jsonName }) => jsonName);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(role === "answer" ? { required } : { additionalProperties: false }),
  };
}

export function enumSchema(type: DescEnum): Schema {
  const notes = type.values.filter(commentOf).map((value) => `- \`${value.name}\`: ${commentOf(value)}`);
  return {
    type: "string",
    enum: type.values.map(({ name }) => name),
    ...described([commentOf(type), ...notes].join("\n").trim()),
  };
}
