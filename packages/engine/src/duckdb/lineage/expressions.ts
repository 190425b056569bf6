/** The lineage of a bound expression, from that of the columns which it can read. */
import { foldName, scalar, widens } from "@lakehouse/sql";
import { decimalOf, fieldsOf, isJson, typeOf } from "../faults/plan-nodes.ts";
import type { TreeNode } from "../tree.ts";
import { derived, digest, Unsure, type Value } from "./flow.ts";

export function evaluate(expression: TreeNode, row: Value[]): Value {
  const { type, name, child, children = [] } = expression;
  if (type === "BOUND_REF") return row[expression.index] ?? unsure();
  if (type === "OPERATOR_CAST" && isLossless(child, expression)) return evaluate(child, row);
  const field = name?.startsWith("struct_extract") && evaluate(children[0], row).fields?.[fieldIndex(children)];
  if (field) return field;
  const value = derived("row", readBy(expression, row), formulaOf(expression, row));
  const packs = type === "BOUND_FUNCTION" && (name === "struct_pack" || name === "row");
  return packs ? { ...value, fields: children.map((each: TreeNode) => evaluate(each, row)) } : value;
}

function unsure(): never {
  throw new Unsure();
}

/** The values that some part of a plan reads. A lambda's body is left out: what it captures is among its arguments. */
export function readBy(part: TreeNode | undefined, row: Value[]): Value[] {
  return Object.entries(part ?? {}).flatMap(([key, inner]): Value[] => {
    if (!(inner instanceof Object) || key === "function_data") return [];
    if (inner.type === "BOUND_COLUMN_REF") unsure();
    const isValue = inner.type === "BOUND_REF" || inner.name?.startsWith?.("struct_extract");
    return isValue ? [evaluate(inner, row)] : readBy(inner, row);
  });
}

/** The same for two expressions that differ only in their aliases, and in where their columns lie. */
export function formulaOf(expression: TreeNode, row: Value[]): string {
  const text = JSON.stringify(expression, (key, part) => {
    if (key === "alias" || key === "query_location") return undefined;
    if (key === "function_data") return JSON.stringify(part, (name, each) => (name === "query_location" ? 0 : each));
    return part?.type === "BOUND_REF" ? row[part.index]?.formula : part;
  });
  return digest(text);
}

/** -1 unless the second of these is a constant that names a field of the first. */
function fieldIndex([struct = {}, key]: TreeNode[]): number {
  const given = key?.value?.value;
  if (typeof given === "number") return given - 1;
  return typeof given === "string"
    ? fieldsOf(struct).findIndex(({ first = "" }) => foldName(first) === foldName(given))
    : -1;
}

const printsExactly = /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL|BOOLEAN|DATE|TIMESTAMP|UUID|ENUM)$/;
const fitsDouble = /^U?(TINYINT|SMALLINT|INTEGER)$/;

/** Whether the value can be cast back. */
function isLossless(from: TreeNode, to: TreeNode): boolean {
  if (from.return_type && JSON.stringify(from.return_type) === JSON.stringify(to.return_type)) return true;
  const before = typeOf(from) ?? "";
  const after = typeOf(to) ?? "";
  if (after === "VARCHAR") return printsExactly.test(before) && !isJson(to);
  if (after === "DOUBLE") return fitsDouble.test(before);
  if (after === "TIMESTAMP") return before === "DATE";
  return printsExactly.test(before) && before !== "ENUM" && widens(numberType(from), numberType(to));
}

function numberType(expression: TreeNode) {
  const { width, scale } = decimalOf(expression);
  return scalar(width > 0 ? `DECIMAL(${width},${scale})` : (typeOf(expression) ?? ""));
}

/** The conditions that must all hold for this one to. */
export function conjunctsOf(condition: TreeNode | undefined): TreeNode[] {
  return condition?.type === "CONJUNCTION_AND" ? condition.children.flatMap(conjunctsOf) : [condition ?? []].flat();
}

export function isEquality(comparison: string): boolean {
  return comparison === "COMPARE_EQUAL" || comparison === "COMPARE_NOT_DISTINCT_FROM";
}
