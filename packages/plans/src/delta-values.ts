/** Reads a bound or a hint's constant into something that compares exactly. Pure. */
import type { DeltaType } from "@lakehouse/sql";

export type Kind = "exact" | "float" | "double" | "string" | "date" | "timestamp" | "boolean";

export type Value = bigint | number | Buffer;

export function kindOf(type: DeltaType): Kind | undefined {
  if (typeof type !== "string" || type === "binary") return undefined;
  return /^(byte|short|integer|long|decimal)/.test(type) ? "exact" : (type as Kind);
}

const scale = 38;
const booleans: Record<string, number | undefined> = { false: 0, 0: 0, true: 1, 1: 1 };
const timestamp = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?(?:Z|([+-]\d\d)(?::?(\d\d))?)$/;

/** Undefined for text that isn't plainly a value of the kind, such as a time without a zone. */
export function readValue(kind: Kind, text: string): Value | undefined {
  switch (kind) {
    case "string":
      return Buffer.from(text);
    case "boolean":
      return Object.hasOwn(booleans, text.toLowerCase()) ? booleans[text.toLowerCase()] : undefined;
    case "exact": {
      const [, sign, whole = "", fraction = ""] = /^(-?)(\d{0,40})(?:\.(\d{1,38}))?$/.exec(text) ?? [];
      return whole || fraction ? BigInt(sign + whole + fraction.padEnd(scale, "0")) : undefined;
    }
    case "date":
      return /^\d{4}-\d\d-\d\d$/.test(text) ? finite(Date.parse(text)) : undefined;
    case "timestamp": {
      const [, date, time, fraction = "", hours = "+00", minutes = "00"] = timestamp.exec(text) ?? [];
      const ms = date ? finite(Date.parse(`${date}T${time}${hours}:${minutes}`)) : undefined;
      return ms === undefined ? undefined : BigInt(ms) * 1000n + BigInt(fraction.padEnd(6, "0"));
    }
    default:
      return /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? finite(Number(text)) : undefined;
  }
}

function finite(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}

/** Of two values of one kind. Text goes by its bytes, as in Parquet and in Spark. */
export function compare(a: Value, b: Value): number {
  if (Buffer.isBuffer(a) || Buffer.isBuffer(b)) return Buffer.compare(a as Buffer, b as Buffer);
  return a < b ? -1 : Number(a > b);
}
