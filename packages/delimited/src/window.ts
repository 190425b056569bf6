import { refusal } from "./refusal.ts";

/** In characters, for a row or a JSON record, and so for any one value. */
export const maxRowLength = 8_000_000;

/** A sliding buffer over a text, large enough that a parser can read any one row without waiting for more. */
export interface TextWindow {
  text: string;
  /** The parser's place in `text`, and that place's line in the file. */
  at: number;
  line: number;
  /** Whether `text` reaches the end of the file. */
  final: boolean;
  /** Makes sure that the longest row allowed, or the rest of the file, lies ahead. */
  fill(): void;
}

export function rowTooLong(line: number, hint?: string): Error {
  return refusal({ line, reason: `The row is longer than the limit of ${maxRowLength} characters.` }, hint);
}

export function openWindow(chunks: Iterator<string>): TextWindow {
  const window: TextWindow = { text: "", at: 0, line: 1, final: false, fill };
  function fill(): void {
    if (window.final || window.text.length - window.at > maxRowLength) return;
    const parts = [window.text.slice(window.at)];
    for (let length = 0; length < 3 * maxRowLength && !window.final; ) {
      const { done, value } = chunks.next();
      if (done) window.final = true;
      else parts.push(value);
      length += value?.length ?? 0;
    }
    window.text = parts.join("");
    window.at = 0;
  }
  fill();
  return window;
}

/** Moves past what a sticky pattern matches at the parser's place, which must hold no line break. */
export function take(window: TextWindow, pattern: RegExp): string | undefined {
  pattern.lastIndex = window.at;
  if (!pattern.test(window.text)) return undefined;
  const taken = window.text.slice(window.at, pattern.lastIndex);
  window.at = pattern.lastIndex;
  return taken;
}

/** The same, for a pattern that may match line breaks. */
export function takeLines(window: TextWindow, pattern: RegExp): string | undefined {
  const taken = take(window, pattern);
  if (taken) window.line += countLineBreaks(taken);
  return taken;
}

export function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}
