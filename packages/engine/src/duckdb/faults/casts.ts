/** Casts that give wrong values, each with other SQL that gives the right one. */
import { isDeepStrictEqual } from "node:util";
import { foldName, quoteName, variantAsJson } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import { constantOf, countType, decimalOf, elementOf, fieldsOf, isJson, typeOf, unwrapped } from "./plan-nodes.ts";
import { around, type Detour, type Template, withValue } from "./templates.ts";
import { timeTextDetour } from "./time-text.ts";

export const asJson = withValue(variantAsJson("__v"));
export const floats = ["FLOAT", "DOUBLE"];
const narrowIntegers = ["TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT", "UINTEGER"];
const textHolders = ["VARCHAR", "JSON", "VARIANT"];
const containers = ["LIST", "ARRAY", "STRUCT", "MAP"];

const typeFor = (name: string): TreeNode =>
  name === "JSON" ? { id: "VARCHAR", type_info: { alias: name } } : { id: name };

export function castDetour(cast: TreeNode): Detour | undefined {
  const from = typeOf(cast.child) ?? "";
  const to = typeOf(cast) ?? "";
  const via = (operand: Template): Detour => ({ at: ["cast", "cast_to_type"], operand });
  const holder = isJson(cast.child) ? "JSON" : from;
  if (textHolders.includes(holder) && containers.includes(to))
    return holder === "VARIANT" && cast.try_cast ? undefined : containerDetour(cast, holder);
  if (to === "LIST" || to === "ARRAY") return listDetour(cast);
  if (from === "MAP" && to === "MAP") return mapDetour(cast);
  if (from === "STRUCT" && to === "STRUCT") return structDetour(cast);
  if (from === "VARIANT" && isJson(cast)) return { at: ["::json", "cast_to_type"], operand: asJson };
  if (holder === "JSON" || holder === "VARIANT") return heldTextDetour(cast, holder);
  if (from === "FLOAT" && to === "DECIMAL") return via("CAST(… AS DOUBLE)");
  if (floats.includes(from) && narrowIntegers.includes(to))
    return via(`${cast.try_cast ? "TRY_" : ""}CAST(… AS BIGINT)`);
  if (from !== "VARCHAR" || to !== "DECIMAL") return timeTextDetour(cast);
  const { value: constant } = unwrapped(cast.child);
  if (constant && !/e-/i.test(constant.value)) return undefined;
  return via(withValue(`if(abs(TRY_CAST(__v AS DOUBLE)) < 2e-${decimalOf(cast).scale + 1}, '0', __v)`));
}

/** What to wrap a value in, if the plan casts it and that needs a detour. */
export function castTemplate(value: TreeNode): Template | undefined {
  return value.type === "OPERATOR_CAST" ? castDetour(value)?.operand : undefined;
}

/** Whether a cast from a VARIANT is to a nested type of which a part needs a detour. */
export function opensContainer(cast: TreeNode): boolean {
  return containers.includes(typeOf(cast) ?? "") && !!castDetour({ ...cast, try_cast: false });
}

/** `json_transform` casts as TRY_CAST does, so it is given JSON in which that cast's detour has mended the texts. */
export function transformDetour(call: TreeNode): Detour | undefined {
  const { name, return_type, children } = call;
  // A listing is one long constant, whose times have no word after them.
  const constant = constantOf(children[0]);
  if (typeof constant === "string" && !/\d [a-z]/i.test(constant) && countType(call, "DECIMAL") === 0) return undefined;
  const detour = partDetour({ try_cast: true }, typeFor("JSON"), return_type);
  return detour && { at: [name], operand: `to_json(${around(detour.operand, "CAST(… AS JSON)")})` as Template };
}

/** The detour that a part of a nested value would take by itself. */
function partDetour({ try_cast }: TreeNode, from: TreeNode, to: TreeNode): Detour | undefined {
  return castDetour({ return_type: to, try_cast, child: { return_type: from } });
}

/** A string in JSON or in a VARIANT is cast as text is. */
function heldTextDetour(cast: TreeNode, holder: "JSON" | "VARIANT"): Detour | undefined {
  const detour = partDetour(cast, { id: "VARCHAR" }, cast.return_type);
  if (!detour) return undefined;
  const body =
    holder === "JSON"
      ? `if(json_type(__v) = 'VARCHAR', to_json(${around(detour.operand, "__v ->> '$'")}), __v)`
      : `if(variant_typeof(__v) = 'VARCHAR', ${around(detour.operand, "__v::VARCHAR")}::VARIANT, __v)`;
  return { at: detour.at, operand: withValue(body) };
}

/** Opens the container first, with parts of the holder's own type, so that each part can take its detour. */
function containerDetour(cast: TreeNode, holder: string): Detour | undefined {
  const { value: constant } = unwrapped(cast.child);
  if (constant && !/\d/.test(constant.value)) return undefined;
  const { sql, type } = opened(cast, holder);
  const detour = partDetour(cast, type, cast.return_type);
  const open = `${cast.try_cast ? "TRY_" : ""}CAST(… AS ${sql})`;
  return detour && { at: detour.at, operand: around(detour.operand, open) as Template };
}

/** The cast's target with the holder in place of each part, as SQL and as a plan has it. Text is left as text. */
function opened(cast: TreeNode, holder: string): { sql: string; type: TreeNode } {
  const nameFor = (target: TreeNode): string =>
    target.id === "VARCHAR" && !target.type_info?.alias ? "VARCHAR" : holder;
  const structOf = (fields: TreeNode[]): TreeNode => ({
    id: "STRUCT",
    type_info: { child_types: fields.map(({ first, second }) => ({ first, second: typeFor(nameFor(second)) })) },
  });
  if (typeOf(cast) === "STRUCT") {
    const fields = fieldsOf(cast).map(({ first = "", second }) => `${quoteName(first)} ${nameFor(second)}`);
    return { sql: `STRUCT(${fields.join(", ")})`, type: structOf(fieldsOf(cast)) };
  }
  if (typeOf(cast) !== "MAP")
    return { sql: `${holder}[]`, type: { id: "LIST", type_info: { child_type: typeFor(holder) } } };
  const [, value = {}] = fieldsOf(elementOf(cast));
  const entry = structOf([{ second: { id: "VARCHAR" } }, value]);
  return { sql: `MAP(VARCHAR, ${nameFor(value.second)})`, type: { id: "MAP", type_info: { child_type: entry } } };
}

function listDetour(cast: TreeNode): Detour | undefined {
  const from = elementOf(cast.child).return_type;
  const each = from && typeOf(cast.child) !== "MAP" && partDetour(cast, from, elementOf(cast).return_type);
  return each ? { at: each.at, operand: `list_transform(…, lambda __e: ${around(each.operand, "__e")})` } : undefined;
}

/** Fields are paired by name if both sides have names, and otherwise by position. */
function structDetour(cast: TreeNode): Detour | undefined {
  const from = fieldsOf(cast.child);
  const to = fieldsOf(cast);
  const byName = from[0]?.first && to[0]?.first;
  const detours = from.map(({ first, second }, index) => {
    const target = byName ? to.find((field) => foldName(field.first) === foldName(first)) : to[index];
    return target && partDetour(cast, second, target.second);
  });
  if (!detours.some(Boolean)) return undefined;
  const fields = from.map(({ first }, index) => {
    const value = around(detours[index]?.operand, `struct_extract_at(__v, ${index + 1})`);
    return first ? `${quoteName(first)} := ${value}` : value;
  });
  const rebuilt = `${from[0]?.first ? "struct_pack" : "row"}(${fields.join(", ")})`;
  return {
    at: ["::struct", "::row", "cast_to_type"],
    operand: withValue(`CASE WHEN __v IS NOT NULL THEN ${rebuilt} END`),
  };
}

/** A cast can make two map keys of these types equal, or fail on one. */
const fineKeys = ["VARCHAR", "DECIMAL", "TIMESTAMP", ...floats];

/** Rebuilds the map, because DuckDB checks the keys of a new map but not those of a map that it casts. */
function mapDetour(cast: TreeNode): Detour | undefined {
  const [fromKey, fromValue] = fieldsOf(elementOf(cast.child)).map(({ second }) => second);
  const [toKey, toValue] = fieldsOf(elementOf(cast)).map(({ second }) => second);
  const { width, scale } = decimalOf({ return_type: toKey });
  const keyType = toKey.id === "DECIMAL" ? `DECIMAL(${width}, ${scale})` : !toKey.type_info && toKey.id;
  const mayLoseKeys = fineKeys.includes(fromKey.id) || cast.try_cast;
  const checksKeys = mayLoseKeys && keyType && keyType !== "VARCHAR" && !isDeepStrictEqual(fromKey, toKey);
  const value = partDetour(cast, fromValue, toValue);
  if (!checksKeys && !value) return undefined;
  const key = checksKeys ? `${around(partDetour({}, fromKey, toKey)?.operand, "__k.key")}::${keyType}` : "__k.key";
  const entry = `(${key}, ${around(value?.operand, "__k.value")})`;
  const rebuilt = `map_from_entries(list_transform(map_entries(__v), lambda __k: ${entry}))`;
  return { at: ["::map", "cast_to_type"], operand: withValue(cast.try_cast ? `try(${rebuilt})` : rebuilt) };
}
