/**
 * Stages a binary numeric. It has a count of digits, a weight, a sign and a scale, and then the digits. Those are in base
 * 10,000, and the weight is the power of the first. No string is made, since that would take longer than all else. Pure.
 */
import { WireError } from "../wire-error.ts";
import type { Values } from "./parquet.ts";

const [zero, minus, point] = [0x30, 0x2d, 0x2e];
const negative = 0x4000;
const mostDigits = 1000;
const word = 2 ** 32;
const powers = Float64Array.from({ length: 19 }, (_, exponent) => Number(`1e${exponent}`));
const tenTo = (exponent: number): number => powers[exponent] as number;

const misfit = (): WireError => new WireError("22P03", "The bytes are no binary numeric.");
const tooLarge = (): WireError => new WireError("22003", "The number has too many digits for its column.");

/** Checks the value's frame too. */
function isNegative(view: DataView, from: number, end: number): boolean {
  if (end - from < 8 || end - from !== 8 + 2 * view.getUint16(from)) throw misfit();
  const sign = view.getUint16(from + 4);
  if (sign === 0 || sign === negative) return sign === negative;
  throw sign & 0x0fff ? misfit() : new WireError("22003", "A numeric column holds no NaN and no infinity.");
}

function digitAt(view: DataView, at: number): number {
  const digit = view.getUint16(at);
  if (digit > 9999) throw misfit();
  return digit;
}

/** As a count of the column's smallest unit. Like Postgres it drops what is past the value's own scale, and then rounds. */
export function addDecimal(
  values: Values,
  row: number,
  view: DataView,
  from: number,
  end: number,
  precision: number,
  scale: number,
): void {
  const sign = isNegative(view, from, end) ? -1 : 1;
  const ownScale = view.getUint16(from + 6);
  // Eighteen digits are too many for one double, so the count is `high * 1e8 + low`.
  let high = 0;
  let low = 0;
  for (let at = from + 8, power = 4 * view.getInt16(from + 2); at < end; at += 2, power -= 4) {
    let digit = digitAt(view, at);
    if (power < -ownScale) digit -= digit % (tenTo(Math.min(-ownScale - power, 4)) | 0);
    const exponent = power + scale;
    if (digit === 0 || exponent < -4) continue;
    if (exponent >= precision) throw tooLarge();
    if (exponent >= 8) high += digit * tenTo(exponent - 8);
    else low += exponent >= 0 ? digit * tenTo(exponent) : Math.floor(digit / tenTo(-exponent) + 0.5);
  }
  const to = values.add(row, 8);
  const count = high * 1e8 + low;
  if (count <= Number.MAX_SAFE_INTEGER) {
    if (count >= tenTo(precision)) throw tooLarge();
    values.view.setInt32(to, sign * count, true);
    values.view.setInt32(to + 4, Math.floor((sign * count) / word), true);
    return;
  }
  const exact = BigInt(high) * 100_000_000n + BigInt(low);
  if (exact >= tenTo(precision)) throw tooLarge();
  values.view.setBigInt64(to, BigInt(sign) * exact, true);
}

/** For a column that is too wide for `addDecimal`. The engine then casts the text. */
export function addNumericText(values: Values, row: number, view: DataView, from: number, end: number): void {
  const hasMinus = isNegative(view, from, end);
  const weight = view.getInt16(from + 2);
  const scale = view.getUint16(from + 6);
  const before = 4 * Math.max(weight + 1, 1);
  if (before + scale > mostDigits) throw tooLarge();
  let to = values.addText(row, Number(hasMinus) + before + (scale && scale + 1));
  const { view: out, size } = values;
  if (hasMinus) out.setUint8(to++, minus);
  for (let power = Math.max(weight, 0); to < size; power--) {
    const at = from + 8 + 2 * (weight - power);
    let digit = power <= weight && at < end ? digitAt(view, at) : 0;
    if (power === -1) out.setUint8(to++, point);
    for (let place = 3; place >= 0; place--) {
      if (to + place < size) out.setUint8(to + place, zero + (digit % 10));
      digit = (digit / 10) | 0;
    }
    to += 4;
  }
}
