/** Text as a terminal shows it. */

/** Characters that move the cursor, reorder text or can't be seen. The joiner inside an emoji is harmless. */
const hidden = /(?!\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const wide =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]|\p{Emoji_Presentation}|\ufe0f/u;

export const hasHidden = (text: string): boolean => text.search(hidden) >= 0;

/** Writes each as JSON would. */
export function escapeHidden(text: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(hidden, (character) => character.split("").map(escaped).join(""));
}

let graphemes: Intl.Segmenter | undefined;

/** How many cells a line takes. */
export function displayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter();
  let width = 0;
  for (const { segment } of graphemes.segment(text)) width += wide.test(segment) ? 2 : 1;
  return width;
}
