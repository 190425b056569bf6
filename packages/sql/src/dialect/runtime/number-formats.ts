/** `to_char` and `to_number` for numbers, as under the locale C. */
import { failure } from "./failure.ts";
import { readDecimal, roundDecimal } from "./numbers.ts";

const element = /FM|fm|PR|pr|MI|mi|SG|sg|PL|pl|TH|th|RN|rn|EEEE|eeee|"(?:[^"\\]|\\.)*"?|./gs;
const isDigit = (part: string): boolean => part === "9" || part === "0";

function partsOf(template: string): string[] {
  const parts = (template.match(element) ?? []).map((part) =>
    /^(fm|pr|mi|sg|pl|[dgsl])$/.test(part) ? part.toUpperCase() : part,
  );
  const marks = parts.filter((part) => /^(S|MI|SG|PR)$/.test(part));
  const points = parts.filter((part) => part === "." || part === "D");
  const body = parts.filter((part) => /^([90.D]|S|MI|SG|PR)$/.test(part)).slice(1, -1);
  if (
    parts.some((part) => /^(PL|RN|EEEE|V|B|C|\\)$/i.test(part)) ||
    marks.length > 1 ||
    points.length > 1 ||
    marks.some((mark) => body.includes(mark)) ||
    !parts.some(isDigit)
  )
    throw failure(
      `The format "${template.slice(0, 200)}" is not supported.`,
      "Use 9, 0, the point, commas, FM, TH, and one sign at either end.",
    );
  return parts.map((part) => ({ D: ".", G: "," })[part] ?? part);
}

/** As C's `printf` does: half to even, and with the sign of a zero. */
function roundFloat(given: string, places: number, sureDigits: number): string {
  const [rounded, cut] = [roundDecimal(given, places), roundDecimal(given, places, true)];
  if (roundDecimal(given, 0).replace("-", "").length + places > sureDigits)
    throw failure("The format has more digits than a float is sure of.", "Cast the value to numeric.");
  const isTie = new RegExp(`\\.\\d{${places}}50*$`).test(readDecimal(given));
  const chosen = isTie && /[02468]$/.test(cut) ? cut : rounded;
  return given.startsWith("-") && !chosen.startsWith("-") ? `-${chosen}` : chosen;
}

/** A float is given with all its digits, and `sureDigits` says how many of them Postgres would show. */
export function formatNumber(given: string, template: string, sureDigits?: string): string {
  if (!template) return "";
  const parts = partsOf(template);
  const fills = !parts.includes("FM");
  const point = parts.indexOf(".");
  const before = (point < 0 ? parts : parts.slice(0, point)).filter(isDigit);
  const after = point < 0 ? [] : parts.slice(point).filter(isDigit);
  const rounded = sureDigits ? roundFloat(given, after.length, Number(sureDigits)) : roundDecimal(given, after.length);
  const isNegative = rounded.startsWith("-");
  let [whole = "", fraction = ""] = rounded.replace("-", "").split(".");
  // A lone zero before the point shows only if the format asks for it, or if nothing else would.
  const kept = fills ? after.length : Math.max(fraction.replace(/0+$/, "").length, after.lastIndexOf("0") + 1);
  if (whole === "0" && point >= 0 && before.length === 0) whole = "";
  const overflows = whole.length > before.length || (before.length === 0 && point >= 0);
  if (overflows && before.length === 0) throw failure("A format needs a digit before its point.");
  const zeros = before.includes("0") ? before.length - before.indexOf("0") : 0;
  const hidesZero = whole === "0" && after.length > 0 && zeros === 0 && (fills || kept > 0);
  if (overflows) [whole, fraction] = ["#".repeat(before.length), "#".repeat(after.length)];
  else whole = (hidesZero ? "" : whole).padStart(zeros, "0");

  const mark = parts.find((part) => /^(S|MI|SG|PR)$/.test(part));
  const isLeading = parts.indexOf(mark ?? "") < parts.findIndex(isDigit);
  const blank = fills ? " " : "";
  const sign = isNegative ? "-" : "+";
  const front =
    mark === "PR"
      ? isNegative
        ? "<"
        : blank
      : mark === "S" && isLeading
        ? sign
        : mark
          ? ""
          : isNegative
            ? "-"
            : blank;
  let seen = 0;
  let hasBegun = false;
  function begin(): string {
    const opening = hasBegun ? "" : front;
    hasBegun = true;
    return opening;
  }
  const lastDigit = parts.findLastIndex((part) => isDigit(part) || part === ".");
  const spelt = parts.map((part, index) => {
    const closer =
      index === lastDigit && !isLeading ? (mark === "S" ? sign : mark === "PR" ? (isNegative ? ">" : blank) : "") : "";
    if (isDigit(part)) {
      const place = seen++ - before.length;
      const digit = place < 0 ? whole.at(place) : place < kept || overflows ? fraction[place] : "";
      return (digit === undefined ? blank : begin() + digit) + closer;
    }
    if (part === ".") return `${begin()}${after.length > 0 ? "." : ""}${closer}`;
    if (/^th$/i.test(part)) {
      const ordinal = (/1.$/.test(whole) ? undefined : ["th", "st", "nd", "rd"][Number(whole.at(-1))]) ?? "th";
      return isNegative || point >= 0 || overflows ? "" : part === "TH" ? ordinal.toUpperCase() : ordinal;
    }
    const others: Record<string, string> = {
      ",": hasBegun ? "," : blank,
      FM: "",
      S: "",
      PR: "",
      L: " ",
      SG: sign,
      MI: isNegative ? "-" : blank,
    };
    return others[part] ?? part.replace(/^"|"$/g, "").replace(/\\(.)/gs, "$1");
  });
  return spelt.join("");
}

/** It takes less than Postgres does: the text must be a number of the format's shape, with no more digits than that. */
export function readFormattedNumber(text: string, template: string): string {
  const parts = partsOf(template).filter((part) => part !== "FM");
  const shape = parts.join("").replace(/0/g, "9");
  const [, whole = "", fraction = ""] = /^S?([9,]+)(?:\.(9+))?$/.exec(shape) ?? [];
  const [, digits, places = ""] = /^[-+]?([\d,]+)(?:\.(\d+))?$/.exec(text) ?? [];
  const outline = digits?.replace(/\d/g, "9") ?? "?";
  const fits = outline.includes(",") ? whole === outline : outline.length <= whole.replaceAll(",", "").length;
  if (!fits || places.length > fraction.length)
    throw failure(`"${text.slice(0, 200)}" doesn't fit the format "${template.slice(0, 200)}".`);
  return readDecimal(text.replaceAll(",", ""));
}
