/** Reads the JSON in which DuckDB writes trees and plans. */
import type { TreeNode } from "./tree.ts";

const stringOrInfinity = /("[^"\\]*(?:\\.[^"\\]*)*")|Infinity/g;

/** DuckDB spells a constant such as `1e400` as a bare `Infinity`, which neither we nor it can read back. */
export function readTree(json: string, reviver?: Parameters<typeof JSON.parse>[1]): TreeNode {
  const strict = json.includes("Infinity") ? json.replace(stringOrInfinity, (_, text) => text ?? "1e308") : json;
  return JSON.parse(strict, reviver);
}
