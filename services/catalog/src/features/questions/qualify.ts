import { applyEdits, foldName, insertAt, readSource, splice } from "@lakehouse/sql";
import type { Parser } from "../../core/guard/parser.ts";
import type { TableDescription } from "./relevance.ts";

/** Models often leave schemas out. Where just one of the tables that they were shown has the name, it is put back. */
export async function withSchemas(parser: Parser, shown: TableDescription[], sql: string): Promise<string> {
  // What doesn't parse as a query is for the check to explain.
  const outline = await parser.outline(readSource(sql).text).catch(() => undefined);
  const edits = (outline?.relations ?? []).flatMap(({ offset, parts }) => {
    const [table, rival] = shown.filter(({ name }) => name === foldName(parts.join(".")));
    return table && !rival ? [insertAt(offset, `${table.schema}.`)] : [];
  });
  return splice(sql, applyEdits({ start: 0, end: sql.length }, edits)).text;
}
