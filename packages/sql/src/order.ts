import { is, nesting, type Token } from "./tokens.ts";

/** Whether a query orders its own result. An ORDER BY in a subquery, a window or an aggregate doesn't. */
export function ordersResult(tokens: Token[]): boolean {
  let depth = 0;
  /** Where the query's body begins and ends, if brackets enclose it. */
  let body: [start: number, end?: number] | undefined;
  for (const [at, token] of tokens.entries()) {
    if (depth === 0) {
      if (is(token, "order") && is(tokens[at + 1], "by")) return true;
      if (is(token, "union", "intersect", "except")) body = undefined;
      if (is(token, "(") && (at === 0 || (is(tokens[0], "with") && is(tokens[at - 1], ")")))) body = [at + 1];
    }
    depth += nesting(token);
    if (depth === 0 && body) body[1] ??= at;
  }
  return !!body && ordersResult(tokens.slice(...body));
}
