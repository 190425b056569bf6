import { edited, foldName, insertAt, readSource } from "@lakehouse/sql";
import type { Parser } from "../../core/guard/parser.ts";
import type { TableDescription } from "./relevance.ts";

/** Models often omit schemas. This qualifies each name that matches exactly one of the tables shown to the model. */
export async function withSchemas(parser: Parser, shown: TableDescription[], sql: string): Promise<string> {
  // Parse errors are ignored here, and reported by `checkDraft`.
  const outline = await parser.outline(readSource(sql).text).catch(() => undefined);
  const edits = (outline?.relations ?? []).flatMap(({ offset, parts }) => {
    const [table, rival] = shown.filter(({ name }) => name === foldName(parts.join(".")));
    return table && !rival ? [insertAt(offset, `${table.schema}.`)] : [];
  });
  return edited(sql, edits);
}
