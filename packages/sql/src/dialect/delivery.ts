/** A result's columns as they leave. Pure. */
import { finished } from "./expressions.ts";
import { outputOf } from "./output.ts";
import type { Scope } from "./scope.ts";
import { isFloat, isReference } from "./types.ts";
import type { Value } from "./values.ts";

/** The value keeps its type, but is made text where the engine's own type doesn't say how Postgres would spell it. */
export function delivered(given: Value, scope: Scope): Value {
  const { translator } = scope;
  const value = finished(given, scope);
  const { name, element, varies } = value.type;
  const isZoned = name === "timestamptz" && translator.timeZone !== "UTC";
  const hasOtherText = isZoned || name === "interval" || isFloat(value.type);
  const isSpeltOtherwise = !!element || varies || (hasOtherText && !translator.isBinary);
  const isText = isReference(value.type) || (translator.isForWire && isSpeltOtherwise);
  return isText ? { sql: outputOf(value, translator), type: value.type } : value;
}
