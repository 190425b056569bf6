/** Numbers as text, exactly. */
import { failure, invalid } from "./failure.ts";

export const trimmed = (text: string): string => text.replace(/^[ \t\n\r\v\f]+|[ \t\n\r\v\f]+$/g, "");

/** Without an exponent, and with the places that it was written with. */
export function readDecimal(given: string): string {
  const [, sign, whole = "", part = "", exponent = "0"] =
    /^([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(trimmed(given)) ?? [];
  if (sign === undefined)
    throw /^[-+]?(nan|inf)/i.test(trimmed(given))
      ? failure("A numeric can't be infinite or NaN.")
      : invalid("numeric", given);
  if (Math.abs(Number(exponent)) > 1000) throw failure("value overflows numeric format");
  const places = part.length - Number(exponent);
  return withPlaces(BigInt(sign + whole + part) * 10n ** BigInt(Math.max(-places, 0)), Math.max(places, 0));
}

function withPlaces(units: bigint, places: number): string {
  const digits = String(units < 0 ? -units : units).padStart(places + 1, "0");
  return `${units < 0 ? "-" : ""}${places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits}`;
}

export const withoutTrailingZeros = (text: string): string => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);

/** Half away from zero, or with `truncates` towards it. The places may be negative. */
export function roundDecimal(given: string, places: number, truncates = false): string {
  const [whole = "", part = ""] = readDecimal(given).split(".");
  const [units, dropped] = [BigInt(whole + part), part.length - Math.max(Math.min(places, 1000), -1000)];
  if (dropped <= 0) return withPlaces(units * 10n ** BigInt(-dropped), part.length - dropped);
  const step = 10n ** BigInt(dropped);
  const kept = (units + (truncates ? 0n : units < 0 ? -step / 2n : step / 2n)) / step;
  return places >= 0 ? withPlaces(kept, places) : String(kept * 10n ** BigInt(dropped - part.length));
}

export function readInteger(given: string, bits: number, type: string): string {
  if (!/^[-+]?\d+$/.test(trimmed(given))) throw invalid(type, given);
  const number = BigInt(trimmed(given));
  if (BigInt.asIntN(bits, number) !== number)
    throw failure(`value "${given.slice(0, 200)}" is out of range for type ${type}`);
  return String(number);
}

export function readFloat(given: string, type: "real" | "double precision"): string {
  const text = trimmed(given);
  if (/^[-+]?(nan|inf|infinity)$/i.test(text))
    return /nan/i.test(text) ? "NaN" : `${text.startsWith("-") ? "-" : ""}Infinity`;
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) throw invalid(type, given);
  const number = type === "real" ? Math.fround(Number(text)) : Number(text);
  if (!Number.isFinite(number) || (number === 0 && /^[^e]*[1-9]/i.test(text)))
    throw failure(`"${text.slice(0, 200)}" is out of range for type ${type}`);
  return text.replace(/^\+/, "");
}

/** `given` has the shortest digits that tell the float from its neighbours. */
export function floatText(given: string, type: string): string {
  if (/nan|inf/i.test(given)) return readFloat(given, "real");
  const number = Number(given);
  if (number === 0) return given.startsWith("-") ? "-0" : "0";
  const [digits, exponent] = number.toExponential().split("e") as [string, string];
  if (Number(exponent) >= -4 && Number(exponent) < (type === "float4" ? 6 : 15))
    return readDecimal(`${digits}e${exponent}`);
  return `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}
