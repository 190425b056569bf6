/** `json_each` and `json_tree` don't quote a key in a path, so a key with a dot gives the path of another value. */
import type { Source } from "@lakehouse/sql";
import type { TreeNode } from "../tree.ts";
import type { Bound, Wrap } from "./detours.ts";
import { sitesIn } from "./sites.ts";
import { failIf } from "./templates.ts";

const walkers = ["json_each", "json_tree"];
const text = String.raw`"(?:[^"\\]|\\.)*"`;
const keysAndTexts = String.raw`regexp_extract_all(__v::VARCHAR, '${text}\s*:?')`;
const withPlainKeys = failIf(
  String.raw`list_bool_or(list_transform(${keysAndTexts}, lambda __k: regexp_matches(__k, '^"(.*[.[].*|\\".*|\*|)"\s*:$')))`,
  "A key has a dot or a bracket, which fullkey and path can't tell from a step. Read key, id and parent instead.",
);

const paths = ["fullkey", "path"];

export function walksJson({ type, name }: TreeNode): boolean {
  return type === "LOGICAL_GET" && walkers.includes(name);
}

/** Makes such keys raise an error, but only if the statement reads `path` or `fullkey`, by name or through a star. */
export function failOddKeys(source: Source, { nodes }: Bound): Wrap[] {
  const isNamed = source.tokens.some(({ kind, value }) => kind !== "string" && paths.includes(value.toLowerCase()));
  if (!isNamed && !nodes.some(({ alias }) => paths.includes(alias))) return [];
  return sitesIn(source, walkers).map(({ operand }) => ({ ...operand, template: withPlainKeys }));
}
