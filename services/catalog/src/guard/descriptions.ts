/** Edits that make each DESCRIBE and SUMMARIZE a plain query, which a WITH clause can stand before. Pure. */
import { Cursor } from "@lakehouse/sql/cursor";
import type { Source } from "@lakehouse/sql/source";
import { type Edit, insertAt, type Piece } from "@lakehouse/sql/splice";
import { is } from "@lakehouse/sql/tokens";

export const describeWords = ["describe", "desc", "summarize", "show"];

// DuckLake gives a column without a default the text NULL.
const described = `* REPLACE (nullif("default", 'NULL') AS "default")`;

/** `listings` are the edits that already replace some of them. */
export function descriptionEdits(source: Source, pieces: Piece[], listings: Edit[]): Edit[] {
  return source.tokens.flatMap((token, index) => {
    if (!is(token, ...describeWords) || listings.some(({ start }) => start === token.start)) return [];
    const piece = pieces.find((each) => typeof each !== "string" && each.start <= token.start && token.end <= each.end);
    if (typeof piece !== "object" || !(piece.start === token.start || is(source.tokens[index - 1], "("))) return [];
    const end = Math.min(new Cursor(source, index).fragment("a query").end, piece.end);
    return [insertAt(token.start, ` SELECT ${is(token, "summarize") ? "*" : described} FROM (`), insertAt(end, ")")];
  });
}
