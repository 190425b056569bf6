/** Casts that give wrong values, each with other SQL that gives the right one. */
import type { TreeNode } from "../tree.ts";
import { decimalOf, elementOf, keyTypeOf, typeOf, unwrapped } from "./plan-nodes.ts";
import { type Detour, type Template, withValue } from "./templates.ts";
import { timeTextDetour } from "./time-text.ts";

export const floats = ["FLOAT", "DOUBLE"];
const narrowIntegers = ["TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT", "UINTEGER"];

export function castDetour(cast: TreeNode): Detour | undefined {
  const from = typeOf(cast.child) ?? "";
  const to = typeOf(cast) ?? "";
  const via = (operand: Template): Detour => ({ at: ["cast"], operand });
  if (from === "LIST" && to === "LIST") {
    const each = castDetour({ ...elementOf(cast), try_cast: cast.try_cast, child: elementOf(cast.child) });
    return each?.operand && { ...each, operand: `list_transform(…, lambda __e: ${each.operand.replace("…", "__e")})` };
  }
  if (from === "MAP" && to === "MAP") {
    const rebuilt = withKeysCast(cast);
    return rebuilt ? via(withValue(cast.try_cast ? `try(${rebuilt})` : rebuilt)) : undefined;
  }
  if (from === "FLOAT" && to === "DECIMAL") return via("CAST(… AS DOUBLE)");
  if (floats.includes(from) && narrowIntegers.includes(to))
    return via(`${cast.try_cast ? "TRY_" : ""}CAST(… AS BIGINT)`);
  if (from !== "VARCHAR" || to !== "DECIMAL") return timeTextDetour(cast);
  const { value: constant } = unwrapped(cast.child);
  if (constant && !/e-/i.test(constant.value)) return undefined;
  return via(withValue(`if(abs(TRY_CAST(__v AS DOUBLE)) < 2e-${decimalOf(cast).scale + 1}, '0', __v)`));
}

/** Keys of these types can fall together in another type, or fail to become one. */
const fineKeys = ["VARCHAR", "DECIMAL", "TIMESTAMP", ...floats];

/** A map that is built anew has its keys checked, which one that is cast has not. */
function withKeysCast(cast: TreeNode): string | undefined {
  const from = keyTypeOf(cast.child);
  const to = keyTypeOf(cast);
  if (!fineKeys.includes(from.id) || to.id === from.id || to.id === "VARCHAR" || to.type_info) return undefined;
  return `map_from_entries(list_transform(map_entries(__v), lambda __k: (__k.key::${to.id}, __k.value)))`;
}

/** Whether SQL or JSON has a string that could need the detour of text to a DECIMAL. */
export function quotesTinyNumber(text: string): boolean {
  return /['"]\s*[-+]?[\d._]+e-\d+\s*['"]/i.test(text);
}

const narrowLimits = [7, 8, 15, 16, 31, 32].map((bits) => 2 ** bits);

/** Whether SQL or JSON has a number that could need the detour of a float to an integer. */
export function roundsPastInteger(text: string): boolean {
  const numbers = text.replaceAll("_", "").match(/\d*\.?\d+(e[-+]?\d+)?/gi) ?? [];
  return numbers.map(Number).some((number) => !Number.isInteger(number) && narrowLimits.includes(Math.round(number)));
}
