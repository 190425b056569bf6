import type { Expression } from "./syntax/tree.ts";
import type { Named, Value } from "./values.ts";

/** The name that Postgres gives a column without an alias. Pure. */
export function nameOf(node: Expression, value: Value): string {
  return (node.kind === "subquery" && node.as === "value" ? (value as Named).name : figured(node)?.name) ?? "?column?";
}

/** A weak name gives way to that of a cast or a CASE round it. */
function figured(node: Expression | undefined): { name: string; isWeak?: boolean } | undefined {
  function unlessStrong(inner: Expression | undefined, name: string) {
    const own = figured(inner);
    return own && !own.isWeak ? own : { name, isWeak: true };
  }
  switch (node?.kind) {
    case "column":
      return { name: node.parts.at(-1) ?? "" };
    case "field":
      return { name: node.name };
    case "call":
      return node.isOperator ? undefined : { name: node.name };
    case "subscript":
      return figured(node.operand);
    case "cast":
      return unlessStrong(node.operand, node.type.name);
    case "case":
      return unlessStrong(node.otherwise, "case");
    case "array":
    case "row":
      return { name: node.kind };
    case "subquery": {
      if (node.as !== "value") return { name: node.as };
      let { body } = node.query;
      while (body.kind === "query" || body.kind === "set") body = body.kind === "set" ? body.left : body.body;
      const [item] = body.kind === "select" ? body.items : [];
      return { name: item?.alias ?? figured(item?.value)?.name ?? "?column?" };
    }
    default:
      return undefined;
  }
}
