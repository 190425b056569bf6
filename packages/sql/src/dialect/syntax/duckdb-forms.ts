import { is, type Token } from "../../tokens.ts";

/** Whether the token starts a form that Postgres's grammar has no room for, so that its text can't mean anything there. */
export function isOnlyDuckDb(token: Token, at: number, tokens: Token[]): boolean {
  const [before, next, third] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
  const opens = at === 0 || (is(before, "(") && next?.kind === "word" && !is(next, "as", "is", "in", "and", "or"));
  return (
    is(token, "{") ||
    (is(token, "pivot", "unpivot") && (opens || is(next, "("))) ||
    (is(token, "describe", "summarize", "show") && at > 0 && opens) ||
    (is(token, "columns") && is(next, "(") && !is(before, ".")) ||
    (is(token, "lambda") && next?.kind === "word" && is(third, ":", ",")) ||
    (is(token, "replace", "rename") &&
      is(before, "*", ")") &&
      is(next, "(") &&
      is(tokens[at - 2], "select", ",", ".")) ||
    (is(token, "by") && is(next, "name") && is(before, "union", "all"))
  );
}
