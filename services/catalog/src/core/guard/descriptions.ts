/** Edits that make each DESCRIBE and SUMMARIZE a plain query, which a WITH clause can stand before. Pure. */
import type { TableShape } from "@lakehouse/ducklake";
import { ignoredDefaults, summarizedAverage } from "@lakehouse/engine/faults";
import { Cursor, describeWords, type Edit, insertAt, is, type Piece, quoteValue, type Source } from "@lakehouse/sql";

/** DuckLake gives a column without a default the text NULL, and knows of no nested column's default, and of no key. */
function described(table: TableShape | undefined): string {
  const nested = ignoredDefaults(table?.columns ?? []).map(
    (column) => `if(column_name = ${quoteValue(column.name)}, ${quoteValue(column.default)}, NULL), `,
  );
  const keys = Object.entries({ "primary key": "PRI", unique: "UNI" }).flatMap(([wanted, mark]) => {
    const columns = table?.constraints.flatMap(({ kind, columns }) => (kind === wanted ? columns : [])) ?? [];
    return columns.length > 0 ? `if(column_name IN (${columns.map(quoteValue)}), '${mark}', NULL), ` : [];
  });
  const defaults = `coalesce(${nested.join("")}nullif("default", 'NULL'))`;
  return `* REPLACE (${defaults} AS "default", coalesce(${keys.join("")}"key") AS "key")`;
}

/**
 * `listings` are the edits that already replace some of them. `tables` are the lake tables that are described as they
 * are, by the offset of the word before each.
 */
export function descriptionEdits(
  source: Source,
  pieces: Piece[],
  listings: Edit[],
  tables: Map<number | undefined, TableShape | undefined>,
): Edit[] {
  return source.tokens.flatMap((token, index) => {
    if (!is(token, ...describeWords) || listings.some(({ start }) => start === token.start)) return [];
    const piece = pieces.find((each) => typeof each !== "string" && each.start <= token.start && token.end <= each.end);
    if (typeof piece !== "object" || !(piece.start === token.start || is(source.tokens[index - 1], "("))) return [];
    const end = Math.min(new Cursor(source, index).fragment("a query").end, piece.end);
    const list = is(token, "summarize")
      ? `* REPLACE (${summarizedAverage} AS avg)`
      : described(tables.get(token.start));
    return [insertAt(token.start, ` SELECT ${list} FROM (`), insertAt(end, ")")];
  });
}
