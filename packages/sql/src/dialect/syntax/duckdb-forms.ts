import { is, type Token } from "../../tokens.ts";

/** Words that follow a column's name in an expression. */
const afterOperand = "as is isnull notnull in not and or between like ilike similar at collate operator".split(" ");

/**
 * Whether the token starts a form that Postgres's grammar has no room for, so that its text can't mean anything there.
 * Postgres reserves none of these words, so each may also name a table or a column.
 */
export function isOnlyDuckDb(token: Token, at: number, tokens: Token[]): boolean {
  const [earlier, before, next] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]];
  const isSubquery = is(before, "(") && (at === 1 || is(earlier, "from", "join", "as", "materialized", "in", ",", "("));
  const opens = at === 0 || (isSubquery && (is(next, "(") || (next?.kind === "word" && !is(next, ...afterOperand))));
  const hasArguments = (): boolean =>
    is(next, "(") && !is(before, ".", "table", "exists", "into", "references") && !is(afterNames(tokens, at + 2), ")");
  return (
    is(token, "{") ||
    (is(token, "pivot", "unpivot") && (opens || hasArguments())) ||
    (is(token, "describe", "summarize", "show") && at > 0 && opens) ||
    (is(token, "columns") && hasArguments()) ||
    (is(token, "lambda") && is(afterNames(tokens, at + 1), ":") && !is(before, "[")) ||
    (is(token, "replace", "rename") && is(before, "*", ")") && is(next, "(") && is(earlier, "select", ",", ".")) ||
    (is(token, "by") && is(next, "name") && is(before, "union", "all"))
  );
}

/** The token after the list of names that starts there, if one does. The two halves of `::` end no list. */
function afterNames(tokens: Token[], start: number): Token | undefined {
  for (let at = start; tokens[at]?.kind === "word" || tokens[at]?.kind === "quoted"; at += 2)
    if (!is(tokens[at + 1], ",")) return is(tokens[at + 2], ":") ? undefined : tokens[at + 1];
  return undefined;
}
