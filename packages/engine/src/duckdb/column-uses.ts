/** Finds in a syntax tree the places where it takes a column. */
import type { ColumnUse } from "@lakehouse/sql";
import { byteOffsets } from "./errors.ts";
import type { TreeNode } from "./tree.ts";

export function columnUsesIn(tree: TreeNode, sql: string): ColumnUse[] {
  const toOffset = byteOffsets(sql);
  const size = Buffer.byteLength(sql);
  function usesIn(node: TreeNode): ColumnUse[] {
    if (!["COLUMN_REF", "STAR", "POSITIONAL_REFERENCE"].includes(node.class))
      return Object.values(node).flatMap((part) => (part instanceof Object ? usesIn(part) : []));
    const { column_names: parts = [], query_location: byte } = node;
    return [{ parts, offset: byte < size ? toOffset(byte) : undefined }];
  }
  return usesIn(tree);
}
