/** DuckLake gives every table a virtual column, `filename`, that holds a path in storage. No statement may read it. Pure. */
import type { TableShape } from "@lakehouse/ducklake";
import { errorAt, foldName, is, type Source, type Token, type Write } from "@lakehouse/sql";

const nameIn = (token: Token | undefined): string | undefined =>
  token?.kind === "word" || token?.kind === "quoted" ? foldName(token.value) : undefined;

/** A table that is read can go behind a query that drops its virtual columns. The table that is written can't. */
export function refuseFileNameOf(
  table: TableShape,
  { kind, target, alias, conflict }: Write,
  { text, tokens }: Source,
): void {
  const readsTarget = kind !== "insert" || conflict?.update;
  if (!readsTarget || table.columns.some(({ name }) => foldName(name) === "filename")) return;
  const own = foldName(alias ?? target.parts.at(-1) ?? "");
  const use = tokens.find((token, index) => {
    if (nameIn(token) !== "filename" || is(tokens[index - 1], "as")) return false;
    if (token.start < (conflict?.update?.assignments.start ?? 0)) return false;
    if (token.start >= target.start && token.end <= target.end) return false;
    return !is(tokens[index - 1], ".") || nameIn(tokens[index - 2]) === own;
  });
  if (!use) return;
  const hint = "If it is another table's, put that table's name before it.";
  throw errorAt(text, use.start, "INVALID_STATEMENT", `"${table.name}" has no column "filename".`, hint);
}
