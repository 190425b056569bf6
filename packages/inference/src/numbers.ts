/** Readings of numbers. A number converts when its type prints the same significant digits again. */
import { quoteText, scalar, widens } from "@lakehouse/sql";
import { matches, matching, type Reading } from "./reading.ts";

/** A way to write numbers. `plain` gives SQL for one as DuckDB would write it. */
interface Notation extends Pick<Reading, "convention" | "note"> {
  whole: string;
  any: string;
  plain(value: string): string;
}

const integerTypes = "TINYINT UTINYINT SMALLINT USMALLINT INTEGER UINTEGER BIGINT UBIGINT".split(" ");
const natural = "(?:0|[1-9]\\d*)";

const isFloat = (type: string): boolean => type === "FLOAT" || type === "DOUBLE";

export function isNumberType(type: string): boolean {
  return integerTypes.includes(type) || isFloat(type) || /^DECIMAL\(\d+,\s*\d+\)$/.test(type);
}

/** Unless the column is known to hold numbers, `1E5`, `+49301234` and `555 123 456` are codes. `007` always is. */
function notations(known: boolean): Notation[] {
  const signed = (number: string): string => `(?:[-−]?${number}|\\(${number}\\)|${number}-)`;
  const fractions = (point: string): string =>
    `[-+]?(?:${natural}?${point}\\d+(?:[eE][-+]?\\d+)?|${natural}[eE][-+]${known ? "?" : ""}\\d+)`;
  const whole = `${known ? "[-+]" : "-"}?${natural}`;
  const styled = (convention: "." | ",", thousands: string, note: string): Notation => {
    const grouped = (marks: string): string => `[1-9]\\d{0,2}(?:[${marks}]\\d{3})+`;
    const marks = `${thousands}'’\u00a0\u202f\u2009`;
    const indian = convention === "." ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
    const digits = `(?:${natural}|${grouped(known ? `${marks} ` : marks)}${indian})`;
    const fraction = `(?:${digits}|${grouped(" ")})[${convention}]\\d+`;
    return {
      convention,
      note,
      whole: signed(digits),
      any: `${signed(`(?:${digits}|${fraction})`)}|${fractions(`[${convention}]`)}`,
      plain: (value) =>
        `if(${matches(value, "[(−].*|.*-")}, '-', '') ||
         replace(regexp_replace(${value}, ${quoteText(`[${marks} ()−]|-$`)}, '', 'g'), ',', '.')`,
    };
  };
  return [
    {
      convention: ".",
      whole,
      any: `${whole}|${fractions("\\.")}|NaN|-?(?:Infinity|[iI]nf)|nan`,
      plain: (value) => value,
    },
    styled(".", ",", "has numbers such as 1,234.5 or (12), which were read with a decimal point"),
    styled(",", ".", "has numbers such as 1.234,5, which were read with a decimal comma"),
  ];
}

/** SQL for a number's significant digits, given SQL for its text. */
export function significant(number: string): string {
  return `trim(regexp_replace(${number}, '[eE].*|\\D', '', 'g'), '0')`;
}

function exactly(number: string, type: string): string {
  const cast = `TRY_CAST(${number} AS ${type})`;
  const special = isFloat(type) ? `OR NOT regexp_matches(${number}, '\\d')` : "";
  return `CASE WHEN ${significant(`CAST(${cast} AS VARCHAR)`)} = ${significant(number)} ${special} THEN ${cast} END`;
}

function reading({ convention, note, plain }: Notation, pattern: string, type: string): Reading {
  const checked = matching(pattern, type, (value) => exactly(plain(value), type));
  const safe = convention === "." && safePattern(type);
  if (!safe) return { ...checked, convention, note };
  const convert: Reading["convert"] = (column) =>
    `CASE WHEN ${matches(column.trimmed, safe)} THEN TRY_CAST(${column.trimmed} AS ${type})
     ELSE ${checked.convert(column)} END`;
  return { ...checked, convention, note, convert };
}

/** Matches the numbers that a cast either converts exactly or rejects, so that most values skip the costlier check. */
function safePattern(type: string): string | undefined {
  const scale = Number(/,\s*(\d+)\)/.exec(type)?.[1] ?? 0);
  if (type === "FLOAT") return undefined;
  if (type !== "DOUBLE") return `-?${natural}${scale > 0 ? `(?:\\.\\d{1,${scale}})?` : ""}`;
  const splits = [3, 6, 9, 12].map((whole) => `(?:0|[1-9]\\d{0,${whole - 1}})(?:\\.\\d{1,${15 - whole}})?`);
  return `-?(?:${splits.join("|")})`;
}

/** The narrowest DECIMAL that holds the values and widens `base`. */
function sizedDecimal(notation: Notation, base: string): Reading {
  const decimal = (whole: number, scale: number): string => `DECIMAL(${whole + scale},${scale})`;
  const part = (number: string, pattern: string): string => `regexp_extract(${number}, '${pattern}', 1)`;
  return {
    ...reading(notation, notation.any, base),
    sizing: {
      measures({ trimmed }) {
        const number = notation.plain(trimmed);
        const exponent = `coalesce(TRY_CAST(${part(number, "[eE](.*)")} AS INTEGER), 0)`;
        const whole = part(number, "^[-+]?0*(\\d*)");
        const fraction = part(number, "\\.(\\d*[1-9])");
        return [`max(length(${whole}) + ${exponent})`, `max(length(${fraction}) - ${exponent})`];
      },
      sized([whole = 0, scale = 0]) {
        const sizes = Array.from({ length: 39 }, (_, digits) => digits);
        const fitting = sizes.flatMap((w) =>
          sizes.filter((s) => w >= whole && s >= scale && w + s <= 38).map((s) => decimal(w, s)),
        );
        // If none will do, the base type fails its check at the first value that is too long.
        return reading(notation, notation.any, fitting.find((type) => widens(scalar(base), scalar(type))) ?? base);
      },
    },
  };
}

/** Bare integers mean the same under every convention. */
function bareIntegers(type: string): Reading {
  const pattern = `-?${natural}`;
  const convert = (value: string): string => (isFloat(type) ? exactly(value, type) : `TRY_CAST(${value} AS ${type})`);
  return matching(pattern, type, convert);
}

export function newNumberReadings(known: boolean): Reading[] {
  const readings = notations(known).flatMap((notation) => [
    reading(notation, notation.whole, "BIGINT"),
    reading(notation, notation.whole, "DECIMAL(38,0)"),
    reading(notation, notation.any, "DOUBLE"),
    sizedDecimal(notation, "DECIMAL(1,0)"),
  ]);
  return [bareIntegers("BIGINT"), bareIntegers("DECIMAL(38,0)"), ...readings];
}

export function numberReadings(type: string, mayWiden: boolean): Reading[] {
  const wider = integerTypes.filter((other) => other !== type && widens(scalar(type), scalar(other)));
  const widening = (notation: Notation): Reading[] => [
    ...wider.filter((other) => !other.startsWith("U")).map((other) => reading(notation, notation.any, other)),
    sizedDecimal(notation, type),
  ];
  const readings = notations(true).flatMap((notation): Reading[] => [
    reading(notation, notation.any, type),
    ...(mayWiden && !isFloat(type) ? widening(notation) : []),
    {
      ...matching(notation.any, type, (value) => `TRY_CAST(${notation.plain(value)} AS DOUBLE)`),
      convention: notation.convention,
      unfit: true,
    },
  ]);
  return [bareIntegers(type), ...readings.filter(({ unfit }) => !unfit), ...readings.filter(({ unfit }) => unfit)];
}
