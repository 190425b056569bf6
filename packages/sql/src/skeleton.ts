/** Maps statements that differ only in the constants of their last WHERE to one text, so they share cache entries. */
import type { Parameters } from "./parameters.ts";
import { queryWords } from "./statement.ts";
import { is, nesting, type Token, tokenize } from "./tokens.ts";

export interface Skeleton {
  /** As long as the statement, with every token in its place. It has the same tree, and its result the same columns. */
  text: string;
  /** The same for all values of the parameters that leave the result's columns as they are. */
  parametersKey: string;
  /** Every parameter is one of those constants. */
  onlyCompared: boolean;
}

const comparisons = ["=", "<", ">", "<=", ">=", "<>", "!="];
const constantKinds = ["number", "string", "parameter"];

export function skeletonOf(text: string, parameters: Parameters = {}): Skeleton {
  const tokens = tokenize(text);
  const compared = new Set(comparedInLastWhere(tokens));
  let skeleton = "";
  for (const token of compared) skeleton += text.slice(skeleton.length, token.start) + blanked(token);
  const onlyCompared = tokens.every((token) => token.kind !== "parameter" || compared.has(token));
  const values = Object.entries(parameters).map(([name, value]) => [
    name,
    onlyCompared && typeof value !== "object" ? typeof value : [value],
  ]);
  return { text: skeleton + text.slice(skeleton.length), parametersKey: JSON.stringify(values), onlyCompared };
}

/** Tokens that are the whole right side of a comparison. */
function comparedInLastWhere(tokens: Token[]): Token[] {
  let where = tokens.length;
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    depth += nesting(token);
    // After these, a constant could name a column, or stand anywhere but in a condition.
    if (is(token, ...queryWords)) where = tokens.length;
    else if (depth === 0 && is(token, "where")) where = index;
  }
  const ends = (next: Token | undefined): boolean => !next || is(next, ")", "and", "or", "group", "order", "limit");
  const operatorBefore = (index: number): string =>
    is(tokens[index - 1], ..."<>=!-:@~&|^+*/%") ? operatorBefore(index - 1) + tokens[index - 1]?.value : "";
  return tokens.filter(
    (token, index) =>
      index > where &&
      constantKinds.includes(token.kind) &&
      ends(tokens[index + 1]) &&
      comparisons.includes(operatorBefore(index)),
  );
}

/** A number becomes the largest of its length, so that a column is cast at least as widely as for the real one. */
function blanked({ kind, value }: Token): string {
  if (kind === "number" && /^\d+$/.test(value)) return "9".repeat(value.length);
  return kind === "string" && /^'[\w@.:-]*'$/.test(value) ? `'${"x".repeat(value.length - 2)}'` : value;
}
