/**
 * A result's fingerprint is a 64-bit hash that ignores row order, plus a dash and another if order counts. Every read
 * computes one, so the hash is fast and not cryptographic. Fingerprints are stored: changing it fails older replays.
 */

const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, "0");

function mix(state: number, word: number, factor: number): number {
  const product = Math.imul(state ^ word, factor);
  return product ^ (product >>> 15);
}

const lowFactor = 0x85ebca6b | 0;
const highFactor = 0xc2b2ae35 | 0;

/** The rows lie one after another from `start`, and end at `ends`, with `gap` bytes after each. */
export interface Layout {
  start: number;
  ends: number[];
  gap: number;
}

export function fingerprintRows(bytes: Uint8Array, { start, ends, gap }: Layout, ordered: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let lowSum = 0;
  let highSum = 0;
  let lowChain = 0;
  let highChain = 0;
  let at = start;
  for (const end of ends) {
    let low = end - at;
    let high = ~low;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      low = mix(low, word, lowFactor);
      high = mix(high, word, highFactor);
    }
    let rest = 0;
    for (; at < end; at++) rest = (rest << 8) | view.getUint8(at);
    // Without this final mix, a change at the end of one row could cancel a change in another.
    low = mix(mix(low, rest, lowFactor), high, highFactor);
    high = mix(mix(high, rest, highFactor), low, lowFactor);
    lowSum = (lowSum + low) | 0;
    highSum = (highSum + high) | 0;
    lowChain = mix(lowChain, low, lowFactor);
    highChain = mix(highChain, high, highFactor);
    at += gap;
  }
  return hex(lowSum) + hex(highSum) + (ordered ? `-${hex(lowChain)}${hex(highChain)}` : "");
}

/** Each line counts as a row. */
export function fingerprintLines(text: Buffer, ordered: boolean): string {
  const ends: number[] = [];
  for (let end = text.indexOf(10); end >= 0; end = text.indexOf(10, end + 1)) ends.push(end);
  return fingerprintRows(text, { start: 0, ends, gap: 1 }, ordered);
}
