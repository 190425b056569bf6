/** Parses JSON, refusing what `JSON.parse` or protobuf would silently change. */
import type { JsonValue } from "@bufbuild/protobuf";
import { LakehouseError } from "@lakehouse/runtime/errors";

/** A number of under 16 digits with no exponent always survives. Text that has no match skips the slow check. */
const suspect = /(?:^|[\s:,[])-?(?:[\d.]{16}|[\d.]{1,15}[eE])|\\u[dD][89a-fA-F]/;

export function parseStrictJson(text: string, what: string): JsonValue {
  try {
    return JSON.parse(text, suspect.test(text) ? check : undefined);
  } catch (error) {
    if (error instanceof LakehouseError) throw error;
    const hint = error instanceof SyntaxError ? error.message.toWellFormed() : "It is nested too deeply.";
    throw new LakehouseError("INVALID_REQUEST", `${what} is not valid JSON.`, { hint });
  }
}

function check(key: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed())) {
    throw new LakehouseError("INVALID_REQUEST", "A string holds half of a surrogate pair, which is not text.");
  }
  if (typeof value === "number" && !isExact(value, source)) {
    const shown = source.length > 60 ? `${source.slice(0, 60)}…` : source;
    throw new LakehouseError("INVALID_REQUEST", `The number ${shown} would change as a 64-bit float.`, {
      hint: `Send it as a string: "${shown}".`,
    });
  }
  return value;
}

/** Whether the double reads back as what was written. An integer must also be the double's very value. */
function isExact(value: number, source: string): boolean {
  if (!Number.isFinite(value) || normalise(String(value)) !== normalise(source)) return false;
  return /[.eE]/.test(source) || BigInt(value) === BigInt(source);
}

/** A decimal's significant digits and power of ten. */
function normalise(decimal: string): string {
  const [mantissa = "", exponent = "0"] = decimal.replace("-", "").split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return "0";
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return `${digits.slice(first, end)}e${Number(exponent) + whole.length - first}`;
}
