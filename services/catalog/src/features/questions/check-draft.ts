import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, describeWords, is, parseStatement, readSource } from "@lakehouse/sql";
import type { ProjectContext } from "../../core/guard/context.ts";
import { Expansion, type Scope } from "../../core/guard/expansion.ts";
import { rewriteQuery } from "../../core/guard/rewrite.ts";

/**
 * Returns a draft's columns, if it is one SELECT that the guard accepts. It binds against empty tables, so an error
 * can't quote a row and is safe to send to the model.
 */
export async function checkDraft(context: ProjectContext, scope: Scope, sql: string): Promise<Column[]> {
  const source = readSource(sql);
  const statement = parseStatement(source);
  const isSelect = statement.kind === "query" && !statement.explain && !is(source.tokens[0], ...describeWords);
  if (!isSelect) throw new LakehouseError("STATEMENT_NOT_ALLOWED", "It must be a SELECT.");
  if (source.tokens.some(({ kind }) => kind === "parameter"))
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "It can't have parameters.");
  const { text } = await rewriteQuery(new Expansion(context, "describe"), source, statement.query, scope);
  return context.parser.describe(text);
}
