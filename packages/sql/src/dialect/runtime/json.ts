/** JSON with exact numbers. `json` keeps the text of each part as it was written, and `jsonb` is spelt in one way. */
import { failure, invalid } from "./failure.ts";
import { readDecimal, withoutTrailingZeros } from "./numbers.ts";

export interface Node {
  kind: "object" | "array" | "string" | "number" | "boolean" | "null";
  text: string;
  /** An array's have no key. */
  members: [key: string, value: Node][];
}

const token =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
  /[ \t\n\r]*([{}[\],:]|"(?:[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*?"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|$)/y;

export function readJson(text: string): Node {
  let at = 0;
  function take(): string {
    token.lastIndex = at;
    const found = token.exec(text)?.[1];
    if (found === undefined) throw invalid("json", text);
    at = token.lastIndex;
    return found;
  }
  function value(first: string, depth: number): Node {
    const start = at - first.length;
    const closer = { "{": "}", "[": "]" }[first];
    if (depth > 500 || (!closer && !/^["\-\dtfn]/.test(first))) throw invalid("json", text);
    if (!closer)
      return {
        kind: ({ '"': "string", t: "boolean", f: "boolean", n: "null" } as const)[first.charAt(0)] ?? "number",
        text: first,
        members: [],
      };
    const members: Node["members"] = [];
    for (let next = take(); next !== closer; next = take()) {
      if (members.length > 0 && next !== ",") throw invalid("json", text);
      const head = members.length > 0 ? take() : next;
      if (closer === "}" && (!head.startsWith('"') || take() !== ":")) throw invalid("json", text);
      members.push(closer === "}" ? [stringOf(head), value(take(), depth + 1)] : ["", value(head, depth + 1)]);
    }
    return { kind: closer === "}" ? "object" : "array", text: text.slice(start, at), members };
  }
  const root = value(take(), 0);
  if (take() !== "") throw invalid("json", text);
  return root;
}

export function stringOf(text: string): string {
  const string: string = JSON.parse(text);
  if (string.includes("\0") || !string.isWellFormed()) throw failure("unsupported Unicode escape sequence");
  return string;
}

const byBytes = (a: string, b: string): number =>
  Buffer.byteLength(a) - Buffer.byteLength(b) || Buffer.compare(Buffer.from(a), Buffer.from(b));

/** An object's members as `jsonb` keeps them: the last of each key, and the shortest key first. */
export function sorted({ kind, members }: Node): Node["members"] {
  return kind === "object" ? [...new Map(members)].sort(([a], [b]) => byBytes(a, b)) : members;
}

/** With an `indent`, as `jsonb_pretty` does. */
export function jsonbText(node: Node, indent?: string): string {
  const { kind, text } = node;
  if (kind === "string") return JSON.stringify(stringOf(text));
  if (kind === "number") return readDecimal(text);
  if (kind !== "object" && kind !== "array") return text;
  const inner = indent === undefined ? undefined : `${indent}    `;
  const members = sorted(node).map(
    ([key, value]) =>
      `${inner ? `\n${inner}` : ""}${kind === "object" ? `${JSON.stringify(key)}: ` : ""}${jsonbText(value, inner)}`,
  );
  const body = inner ? `${members.join(",")}\n${indent}` : members.join(", ");
  return kind === "object" ? `{${body}}` : `[${body}]`;
}

/** As `->>` gives it. */
export function asText(node: Node | undefined): string | null {
  return !node || node.kind === "null" ? null : node.kind === "string" ? stringOf(node.text) : node.text;
}

/** The place among its members that a step of a path names, or -1. */
export function placeOf({ kind, members }: Node, step: string | null): number {
  if (kind === "object") return members.findLastIndex(([key]) => key === step);
  const index = /^\s*[-+]?\d+$/.test(step ?? "") ? Number(step) : Number.NaN;
  return index >= -members.length && index < members.length ? (index + members.length) % members.length : -1;
}

export function follow(root: Node, path: (string | null)[]): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => node?.members[placeOf(node, step)]?.[1], root);
}

const isScalar = ({ kind }: Node): boolean => kind !== "object" && kind !== "array";
const scalarText = (node: Node): string =>
  node.kind === "number" ? withoutTrailingZeros(jsonbText(node)) : jsonbText(node);

export function isEqual(a: Node, b: Node): boolean {
  if (a.kind !== b.kind || isScalar(a)) return a.kind === b.kind && scalarText(a) === scalarText(b);
  const [mine, theirs] = [sorted(a), sorted(b)];
  return (
    mine.length === theirs.length &&
    mine.every(([key, value], index) => key === theirs[index]?.[0] && isEqual(value, theirs[index][1]))
  );
}

/** Only at the top does an array contain a bare scalar. */
export function contains(whole: Node, part: Node, isTop = true): boolean {
  if (isScalar(part))
    return (
      isEqual(whole, part) || (isTop && whole.kind === "array" && whole.members.some(([, item]) => isEqual(item, part)))
    );
  return (
    whole.kind === part.kind &&
    sorted(part).every(([wanted, value]) =>
      sorted(whole).some(([key, held]) => key === wanted && contains(held, value, false)),
    )
  );
}

export function hasKey(node: Node, key: string): boolean {
  if (node.kind === "object") return node.members.some(([each]) => each === key);
  return (isScalar(node) ? [node] : node.members.map(([, item]) => item)).some(
    (item) => item.kind === "string" && stringOf(item.text) === key,
  );
}

export function joined(a: Node, b: Node): Node {
  if (a.kind === "object" && b.kind === "object") return { ...a, members: [...a.members, ...b.members] };
  const items = (node: Node): Node["members"] => (node.kind === "array" ? node.members : [["", node]]);
  return { kind: "array", text: "", members: [...items(a), ...items(b)] };
}

/** Puts a value at the path, or with none removes what is there. */
export function edited(node: Node, path: (string | null)[], value: Node | undefined, creates: boolean): Node {
  const [step, ...rest] = path;
  if (step === undefined || isScalar(node)) return node;
  if (step === null || (node.kind === "array" && !/^\s*[-+]?\d+$/.test(step)))
    throw failure("A step of the path is null, or is no integer where an array needs one.");
  const members = sorted(node);
  const place = placeOf({ ...node, members }, step);
  const [key = "", old] = members[place] ?? [];
  if (!old) {
    if (!value || !creates || rest.length > 0) return node;
    return {
      ...node,
      members: node.kind === "array" && Number(step) < 0 ? [["", value], ...members] : [...members, [step, value]],
    };
  }
  const next = rest.length > 0 ? edited(old, rest, value, creates) : value;
  return { ...node, members: next ? members.with(place, [key, next]) : members.toSpliced(place, 1) };
}

export function withoutNulls(node: Node): Node {
  const kept = sorted(node).filter(([, value]) => node.kind !== "object" || value.kind !== "null");
  return { ...node, members: kept.map(([key, value]) => [key, withoutNulls(value)]) };
}
