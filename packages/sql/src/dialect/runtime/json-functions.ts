/** Postgres's functions and operators for JSON. A list comes and goes as a JSON array of texts. */
import { failure } from "./failure.ts";
import type { Implementation } from "./index.ts";
import {
  asText,
  contains,
  edited,
  follow,
  hasKey,
  isEqual,
  joined,
  jsonbText,
  type Node,
  readJson,
  sorted,
  withoutNulls,
} from "./json.ts";

const listOf = (text: string): (string | null)[] => JSON.parse(text);

function only(text: string, ...kinds: Node["kind"][]): Node {
  const node = readJson(text);
  if (!kinds.includes(node.kind))
    throw failure(
      `This takes a JSON ${kinds.join(" or ")}, and was given ${node.kind === "null" ? "null" : `a JSON ${node.kind}`}.`,
    );
  return node;
}

const container = (text: string): Node => only(text, "object", "array");
const shown = (node: Node | undefined, form: string): string | null =>
  form === "text" ? asText(node) : (node?.text ?? null);

export const jsonFunctions: Record<string, Implementation> = {
  json: (text) => readJson(text) && text,
  jsonb: (text) => jsonbText(readJson(text)),
  jsonb_pretty: (text) => jsonbText(readJson(text), ""),
  jsonb_scalar: (text, kind) => only(text, kind as Node["kind"]).text,
  json_typeof: (text) => readJson(text).kind,
  json_array_length: (text) => only(text, "array").members.length,
  json_key(text, key, form) {
    const node = readJson(text);
    return node.kind === "object" ? shown(follow(node, [key]), form) : null;
  },
  json_item(text, index, form, type) {
    const node = readJson(text);
    // `jsonb` keeps a scalar as an array of one.
    const array = type === "jsonb" && node.kind !== "object" ? joined(node, readJson("[]")) : node;
    return array.kind === "array" ? shown(follow(array, [index]), form) : null;
  },
  json_path: (text, path, form) => shown(follow(readJson(text), listOf(path)), form),
  json_items: (text, form) => JSON.stringify(only(text, "array").members.map(([, item]) => shown(item, form))),
  json_members: (text, form) =>
    JSON.stringify(only(text, "object").members.map(([key, value]) => ({ key, value: shown(value, form) }))),
  jsonb_equal: (a, b) => isEqual(readJson(a), readJson(b)),
  jsonb_contains: (a, b) => contains(readJson(a), readJson(b)),
  jsonb_has(text, keys, which) {
    const node = readJson(text);
    const given = listOf(keys).filter((key) => key !== null);
    return which === "all" ? given.every((key) => hasKey(node, key)) : given.some((key) => hasKey(node, key));
  },
  jsonb_concat: (a, b) => jsonbText(joined(readJson(a), readJson(b))),
  jsonb_without(text, keys) {
    const node = container(text);
    const isGone = ([key, value]: Node["members"][number]): boolean =>
      node.kind === "object"
        ? listOf(keys).includes(key)
        : value.kind === "string" && listOf(keys).includes(asText(value));
    return jsonbText({ ...node, members: sorted(node).filter((member) => !isGone(member)) });
  },
  jsonb_without_item: (text, index) => jsonbText(edited(only(text, "array"), [index], undefined, false)),
  jsonb_without_path: (text, path) => jsonbText(edited(container(text), listOf(path), undefined, false)),
  jsonb_set: (text, path, value, creates) =>
    jsonbText(edited(container(text), listOf(path), readJson(value), creates === "true")),
  jsonb_strip_nulls: (text) => jsonbText(withoutNulls(readJson(text))),
  json_string: (text) => JSON.stringify(text),
};
