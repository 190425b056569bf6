/** Traces a statement that has already run. */
import { isDeepStrictEqual } from "node:util";
import { hasReason } from "@lakehouse/runtime/errors";
import { edited, foldName, parseStatement, readSource, type Source } from "@lakehouse/sql";
import { type Traced, traceQuery, traceWrite } from "../../core/decide/derivations.ts";
import type { TablePlace } from "../../core/decide/targets.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion, type Scope } from "../../core/guard/expansion.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";
import { isRefusal } from "../../core/guard/view.ts";
import type { Derivation } from "../../core/lineage/derivation.ts";

/** Undefined if the text can't be followed, or no longer fits the tables. A query stands for a refresh. */
export async function retrace(
  context: ProjectContext,
  target: TablePlace,
  sql: string,
  scope: Scope,
): Promise<Derivation | undefined> {
  const derivation = (afresh: boolean, { reads, parts }: Traced): Derivation => ({
    afresh,
    reads: reads.map(({ read }) => read),
    parts,
  });
  try {
    const source = withNulls(readSource(sql));
    const statement = parseStatement(source);
    if (statement.kind === "delete" || statement.kind === "truncate") return { afresh: false, reads: [], parts: [] };
    if (statement.class === "write")
      return derivation(false, await traceWrite({ context, source, parameters: {}, scope }, target));
    if (statement.kind !== "query" && statement.kind !== "createTableAs") return undefined;
    if (statement.kind === "createTableAs" && statement.withNoData) return { afresh: true, reads: [], parts: [] };

    // The trace goes by position, which is right only while the table has the columns that the query gave it.
    const { text } = await rewriteQuery(new Expansion(context, "describe"), source, statement.query, scope);
    const given = statement.kind === "createTableAs" ? statement.columnNames : [];
    const names = (await context.parser.describe(text)).map(({ name }, at) => foldName(given[at] ?? name));
    const stored = target.relation.columns.map(({ name }) => foldName(name));
    if (!isDeepStrictEqual(names, stored)) return undefined;
    const query = source.text.slice(statement.query.start, statement.query.end);
    return derivation(true, await traceQuery({ context }, target, query, scope));
  } catch (error) {
    if (isRefusal(error) || hasReason(error, "STATEMENT_TOO_LARGE")) return undefined;
    throw error;
  }
}

/** The trail keeps no parameters, and an erasure leaves `?` for literals. Neither comes from a table. */
function withNulls({ text, tokens }: Source): Source {
  const edits = tokens
    .filter(({ kind }) => kind === "parameter")
    .map(({ start, end }) => ({ start, end, text: " NULL " }));
  return readSource(edited(text, edits, { start: 0, end: text.length }), Number.POSITIVE_INFINITY);
}
