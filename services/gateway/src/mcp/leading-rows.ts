/** The whole rows within the first bytes of a JSON array of rows. The rest is never read. */
export async function leadingRows(
  data: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<{ rows: unknown[][]; cut: boolean }> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of data) {
    parts.push(part);
    size += part.length;
    if (size > maxBytes) break;
  }
  const text = String(Buffer.concat(parts, Math.min(size, maxBytes))) || "[]";
  const cut = size > maxBytes;
  return { rows: JSON.parse(cut ? `${text.slice(0, endOfLastRow(text))}]` : text, keepNegativeZero), cut };
}

/** A bracket, or a string, which the cut may have left open. */
const bracketOrString = /[[\]]|"(?:[^"\\]|\\.)*"?/g;

function endOfLastRow(text: string): number {
  let end = "[".length;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(bracketOrString)) {
    if (token === "[") depth++;
    if (token === "]" && --depth === 1) end = index + 1;
  }
  return end;
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

/** `JSON.stringify` would drop its sign. */
const keepNegativeZero = (_key: string, value: unknown) => (Object.is(value, -0) ? rawJSON("-0.0") : value);
