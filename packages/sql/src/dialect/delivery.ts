/** A result's columns as they leave. Each keeps its type, though its value may be made text. Pure. */
import { finished } from "./expressions.ts";
import { outputOf } from "./output.ts";
import type { Scope, Translator } from "./scope.ts";
import { isFloat, isReference, type Type } from "./types.ts";
import type { Value } from "./values.ts";

const isLookedUp = (type: Type): boolean => isReference(type.element ?? type);

/** An object's number leaves as its name. */
export function delivered(given: Value, scope: Scope): Value {
  const value = finished(given, scope);
  return isLookedUp(value.type) ? { sql: outputOf(value, scope.translator), type: value.type } : value;
}

/** For a delivered value whose type in the engine doesn't say how Postgres would spell it. It reads no table, and can't fail. */
export function spelt(value: Value, translator: Translator): Value {
  const { type } = value;
  const isZoned = type.name === "timestamptz" && translator.timeZone !== "UTC";
  const hasOtherText = isZoned || type.name === "interval" || isFloat(type);
  const isSpeltOtherwise = !!type.element || type.varies || (hasOtherText && !translator.isBinary);
  return translator.isForWire && isSpeltOtherwise && !isLookedUp(type)
    ? { sql: outputOf(value, translator), type }
    : value;
}
