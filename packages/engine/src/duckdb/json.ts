/** Reads the JSON in which DuckDB writes trees and plans. */
import type { TreeNode } from "./tree.ts";

const stringOrNonFinite = /("[^"\\]*(?:\\.[^"\\]*)*")|Infinity|NaN/g;

/** DuckDB spells a constant such as `1e400` as a bare `Infinity`, and a NaN likewise, which neither we nor it can read. */
export function readTree(json: string, reviver?: Parameters<typeof JSON.parse>[1]): TreeNode {
  const strict = /Infinity|NaN/.test(json) ? json.replace(stringOrNonFinite, (_, text) => text ?? "1e308") : json;
  return JSON.parse(strict, reviver);
}
