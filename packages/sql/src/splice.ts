/**
 * Builds new SQL from parts of a text. Rewrites splice rather than print a tree, because DuckDB's printer changes
 * constants, and because a spliced text can say where each of its parts came from.
 */
import type { Range } from "./tokens.ts";

/** New text, or a part of the source. */
export type Piece = string | Range;

export interface Edit extends Range {
  text: string;
}

export interface Span {
  offset: number;
  sourceOffset: number;
  length: number;
}

export interface Spliced {
  text: string;
  spans: Span[];
}

export function splice(source: string, pieces: Piece[]): Spliced {
  const spliced: Spliced = { text: "", spans: [] };
  for (const piece of pieces) {
    if (typeof piece === "string") spliced.text += piece;
    else {
      spliced.spans.push({ offset: spliced.text.length, sourceOffset: piece.start, length: piece.end - piece.start });
      spliced.text += source.slice(piece.start, piece.end);
    }
  }
  return spliced;
}

/** The pieces of `range` with the edits inside it made. Insertions at one place keep their order. */
export function applyEdits(range: Range, edits: Edit[]): Piece[] {
  const inside = edits.filter(({ start, end }) => start >= range.start && end <= range.end);
  const pieces: Piece[] = [];
  let at = range.start;
  for (const edit of inside.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < at) throw new Error("Two edits overlap.");
    pieces.push({ start: at, end: edit.start }, edit.text);
    at = edit.end;
  }
  return [...pieces, { start: at, end: range.end }];
}

/** The text, or that range of it, with the edits made. */
export function edited(text: string, edits: Edit[], range: Range = { start: 0, end: text.length }): string {
  return splice(text, applyEdits(range, edits)).text;
}

/** Makes more edits in spliced text. Its spans still lead to the first source. */
export function editSpliced({ text, spans }: Spliced, edits: Edit[]): Spliced {
  const result = splice(text, applyEdits({ start: 0, end: text.length }, edits));
  const shared = result.spans.flatMap((kept) =>
    spans.flatMap((span) => {
      const start = Math.max(kept.sourceOffset, span.offset);
      const length = Math.min(kept.sourceOffset + kept.length, span.offset + span.length) - start;
      const offset = kept.offset + start - kept.sourceOffset;
      return length < 0 ? [] : { offset, sourceOffset: span.sourceOffset + start - span.offset, length };
    }),
  );
  return { text: result.text, spans: shared };
}

export function insertAt(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

/** Where an offset of spliced text stands in the source. Undefined if it is in text that was added. */
export function sourceOffset(spans: Span[], offset: number): number | undefined {
  const span = spans.findLast((each) => each.offset <= offset);
  return span && offset <= span.offset + span.length ? span.sourceOffset + offset - span.offset : undefined;
}
