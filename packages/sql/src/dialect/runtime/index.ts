/**
 * What Postgres does and no SQL of the engine's can. Each engine has these behind one SQL function, which takes a name
 * and a list of texts, and gives a text. They depend on their arguments alone, and give NULL if one of those is.
 */
import { readArray } from "./arrays.ts";
import { formatInterval, formatMoment, readFormatted } from "./date-formats.ts";
import { failure } from "./failure.ts";
import { inputs } from "./inputs.ts";
import { age, fromParts, intervalText, justified, readInterval, scaled, toParts } from "./intervals.ts";
import { jsonFunctions } from "./json-functions.ts";
import { formatNumber, readFormattedNumber } from "./number-formats.ts";
import { floatText, readDecimal, roundDecimal, withoutTrailingZeros } from "./numbers.ts";
import { fromSimilar, groupCount, toRe2, toRe2Replacement, withBackslashes } from "./patterns.ts";
import { spread } from "./spreads.ts";
import { decode, encode, format, initcap, quoteIdent, quoteLiteral } from "./text.ts";
import { zonedText } from "./times.ts";
import { engineZone } from "./zones.ts";

export const runtimeFunction = "as_postgres";

export type Implementation = (...args: string[]) => string | number | boolean | null;

/** For a `numeric` without a precision, which holds 18 places. */
function fitted(given: string, isRounded?: string): string {
  const text = withoutTrailingZeros(readDecimal(given));
  if (isRounded || !/\.\d{19}/.test(text)) return text;
  throw failure("A numeric without a precision holds 18 decimal places, and this value has more. Round it.");
}

const implementations = new Map<string, Implementation>(
  Object.entries({
    ...inputs,
    ...jsonFunctions,
    numeric: fitted,
    array: (text) => JSON.stringify(readArray(text)),
    interval: (text) => toParts(readInterval(text)),
    plain_number: (text) => withoutTrailingZeros(readDecimal(text)),
    spread,
    zone: engineZone,
    float_text: floatText,
    zoned_text: zonedText,
    interval_text: (parts) => intervalText(fromParts(parts)),
    round: (text, places) => fitted(roundDecimal(text, Number(places))),
    trunc: (text, places) => fitted(roundDecimal(text, Number(places), true)),
    interval_times: (parts, factor) =>
      toParts(scaled(fromParts(parts), Number(factor.replace("inf", "Infinity")), false)),
    interval_over: (parts, factor) =>
      toParts(scaled(fromParts(parts), Number(factor.replace("inf", "Infinity")), true)),
    justify: (parts, what) => toParts(justified(fromParts(parts), what as "interval")),
    age: (later, earlier) => toParts(age(later, earlier)),
    format_moment: formatMoment,
    format_interval: formatInterval,
    format_number: formatNumber,
    read_moment: readFormatted,
    read_number: (text, template) => fitted(readFormattedNumber(text, template)),
    format: (template, args) => format(template, JSON.parse(args)),
    initcap,
    quote_ident: quoteIdent,
    quote_literal: quoteLiteral,
    encode,
    decode,
    regex: (pattern, flags, use) => toRe2(pattern, flags, use === "extracts"),
    replacement: (text, pattern) => toRe2Replacement(text, groupCount(pattern)),
    similar: fromSimilar,
    like_escape: withBackslashes,
  } satisfies Record<string, Implementation>),
);

export function callRuntime(name: string, args: (string | null)[]): string | null {
  const implementation = implementations.get(name);
  if (!implementation) throw failure(`There is no function ${name} behind ${runtimeFunction}.`);
  if (args.includes(null)) return null;
  const result = implementation(...(args as string[]));
  return result === null ? null : String(result);
}
