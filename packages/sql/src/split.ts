import { is, tokenize } from "./tokens.ts";

/** Cuts a script at its semicolons. `rest` is what follows the last one, or empty if that holds no SQL. */
export function splitStatements(text: string): { statements: string[]; rest: string } {
  const statements: string[] = [];
  let start = 0;
  let holdsSql = false;
  for (const token of tokenize(text)) {
    if (is(token, ";")) {
      if (holdsSql) statements.push(text.slice(start, token.start).trim());
      [start, holdsSql] = [token.end, false];
    } else if (token.kind !== "comment") holdsSql = true;
  }
  return { statements, rest: holdsSql ? text.slice(start) : "" };
}
