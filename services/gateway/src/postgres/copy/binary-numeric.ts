/** Writes a binary numeric as text. It makes no string, since that would take longer than all else in a COPY. Pure. */
import { WireError } from "../wire-error.ts";
import type { Values } from "./parquet.ts";

const [zero, minus, point] = [0x30, 0x2d, 0x2e];
const negative = 0x4000;
const mostDigits = 1000;

const misfit = (): WireError => new WireError("22P03", "The bytes are no binary numeric.");

/** Its digits are in base 10,000, and its weight is the power of the first. */
export function addNumeric(values: Values, row: number, bytes: Buffer, from: number, end: number): void {
  if (end - from < 8) throw misfit();
  const count = bytes.readUInt16BE(from);
  const weight = bytes.readInt16BE(from + 2);
  const sign = bytes.readUInt16BE(from + 4);
  const scale = bytes.readUInt16BE(from + 6);
  if (end - from !== 8 + 2 * count || (sign & 0x0fff) !== 0) throw misfit();
  const before = 4 * Math.max(weight + 1, 1);
  if ((sign !== 0 && sign !== negative) || before + scale > mostDigits)
    throw new WireError("22003", "A numeric column holds no NaN, no infinity and no number of so many digits.");
  let to = values.addText(row, Number(sign === negative) + before + (scale && scale + 1));
  const { bytes: out, size } = values;
  if (sign === negative) out[to++] = minus;
  for (let power = Math.max(weight, 0); to < size; power--) {
    const index = weight - power;
    let digit = index >= 0 && index < count ? bytes.readUInt16BE(from + 8 + 2 * index) : 0;
    if (digit > 9999) throw misfit();
    if (power === -1) out[to++] = point;
    for (let place = 3; place >= 0; place--) {
      if (to + place < size) out[to + place] = zero + (digit % 10);
      digit = (digit / 10) | 0;
    }
    to += 4;
  }
}
