/** Finds fields in nested types, by the paths that ALTER TABLE takes. */
import { foldName } from "./quote.ts";
import type { Field, SqlType } from "./types.ts";

/** A list has an `element`, and a map a `key` and a `value`. */
export function partsOf(type: SqlType): Field[] {
  if (type.kind === "list") return [{ name: "element", type: type.element }];
  if (type.kind !== "map") return type.kind === "scalar" ? [] : type.fields;
  return [
    { name: "key", type: type.key },
    { name: "value", type: type.value },
  ];
}

/** A type, and every type that is nested in it. */
export function typesIn(type: SqlType): SqlType[] {
  return [type, ...partsOf(type).flatMap((part) => typesIn(part.type))];
}

export function typeAt(type: SqlType, [name, ...rest]: string[]): SqlType | undefined {
  if (name === undefined) return type;
  const part = partsOf(type).find((each) => foldName(each.name) === foldName(name));
  return part && typeAt(part.type, rest);
}

/** Whether each struct of `to` starts with the fields that it has in `from`, in their order and their spelling. */
export function keepsFields(from: SqlType, to: SqlType): boolean {
  const later = partsOf(to);
  return partsOf(from).every(({ name, type }, index) => {
    const field = later[index];
    return field?.name === name && keepsFields(type, field.type);
  });
}
