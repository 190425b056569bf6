/** What a filter or a mask depends on, as far as its tokens show. Pure. */
import { identityNames } from "@lakehouse/engine";
import { foldName, is, nesting, queryWords, tokenize } from "@lakehouse/sql";

export interface RuleInputs {
  /** The columns that it surely reads. Undefined if it reads the whole row. */
  required: string[] | undefined;
  /** Names in its subqueries, which may be the row's columns or another table's. */
  possible: string[];
  looksUp: boolean;
  /** It gives every reader the same. */
  isUniversal: boolean;
}

export function inputsOf(expression: string, table: string, columns: string[]): RuleInputs {
  const tokens = tokenize(expression);
  const required = new Set<string>();
  const possible = new Set<string>();
  let wholeRow = false;
  let looksUp = false;
  let personal = false;
  let depth = 0;
  let subqueryDepth = Number.POSITIVE_INFINITY;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    depth += nesting(token);
    if (depth < subqueryDepth) subqueryDepth = Number.POSITIVE_INFINITY;
    if (is(token, "with", ...queryWords) && (!before || is(before, "("))) {
      subqueryDepth = Math.min(subqueryDepth, depth);
      looksUp = true;
    }
    wholeRow ||= is(token, "#") || (is(token, "columns") && is(after, "(")) || (is(token, "*") && is(before, "."));
    if (token.kind !== "word" && token.kind !== "quoted") continue;
    const name = foldName(token.value);
    if (is(before, "@") && is(token, "me", "user_id", "groups", "value")) {
      personal ||= name !== "value";
      continue;
    }
    if (!columns.includes(name)) {
      personal ||= identityNames.has(name);
      wholeRow ||= name === table && !is(after, ".", "(");
    } else if (!is(after, "(")) {
      const isQualified = is(before, ".") && foldName(tokens[index - 2]?.value ?? "") === table;
      // Were such a column missing, its name would mean a function.
      const isSure =
        depth < subqueryDepth || isQualified || identityNames.has(name) || /^(current_|localtime)/.test(name);
      (isSure ? required : possible).add(name);
    }
  }
  return {
    required: wholeRow ? undefined : [...required],
    possible: [...possible.difference(required)],
    looksUp,
    isUniversal: !personal && !looksUp,
  };
}
