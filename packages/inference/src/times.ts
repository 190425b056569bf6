/** Readings of dates and times. A column never mixes day-first with month-first. */
import { quoteText, quoteValue } from "@lakehouse/sql";
import { formatPattern } from "./date-format.ts";
import { matches, matching, type Reading, roundTrip } from "./reading.ts";

const zoned = "TIMESTAMP WITH TIME ZONE";
/** Unless it is exactly YYYY-MM-DD, a date needs a plausible year: `1234-5-6` is more likely a part number. */
const isoDate = "(?:\\d{4}-\\d\\d-\\d\\d|(?:1[89]|2[01])\\d\\d(?:-\\d\\d?-|/\\d\\d?/)\\d\\d?)";
const clock = (digits: number): string => `(?:[01]?\\d|2[0-3]):\\d\\d(?::\\d\\d(?:\\.\\d{1,${digits}}0*)?)?`;
const withSeconds = (digits: number): string => `(?:[01]?\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,${digits}}0*)?`;
const clockFormats = ["%H:%M:%S", "%H:%M", "%H:%M:%S.%f", "%I:%M:%S %p", "%I:%M %p", "%I:%M%p"];

const clearFormats = ["%Y.%m.%d", "%d-%b-%Y", "%d/%b/%Y", "%d%b%Y", "%Y年%m月%d日"].concat(
  ["%b", "%B"].flatMap((month) => [`%d ${month} %Y`, `${month} %d, %Y`, `${month} %d %Y`]),
);
const spellings = [
  { formats: clearFormats, convention: undefined, note: "has dates that were not in ISO form" },
  {
    formats: ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", ...clearFormats],
    convention: "dmy",
    note: "has dates that were read day first",
  },
  {
    formats: ["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y", ...clearFormats],
    convention: "mdy",
    note: "has dates that were read month first",
  },
] as const;

export function isTimeType(type: string): boolean {
  return /^(DATE|TIME)[A-Z_ ]*$/.test(type);
}

function cast(pattern: string, type: string): Reading {
  return matching(pattern, type, (value) => `TRY_CAST(${value} AS ${type})`);
}

/** Readings of dates that aren't ISO. They accept ISO dates too, as a spreadsheet may have converted only some. */
function spelled(type: "DATE" | "TIMESTAMP"): Reading[] {
  const [time, times] =
    type === "DATE" ? ["", []] : [`(?: (?:${clockFormats.map(formatPattern).join("|")}))?`, clockFormats];
  const iso = type === "DATE" ? isoDate : `${isoDate}(?:[T ]${clock(6)})?`;
  return spellings.map(({ formats, convention, note }) => {
    const all = formats.flatMap((format) => [format, ...times.map((each) => `${format} ${each}`)]);
    const convert = (value: string): string =>
      `CASE WHEN ${matches(value, iso)} THEN TRY_CAST(${value} AS ${type})
       ELSE CAST(try_strptime(${value}, ${quoteValue(all)}) AS ${type}) END`;
    const pattern = `${iso}|(?:${formats.map(formatPattern).join("|")})${time}`;
    return { ...matching(pattern, type, convert), convention, note };
  });
}

function offsets(type: string, offset: string, digits: number): Reading {
  // DuckDB takes an offset only straight after the seconds.
  const tidy = (value: string): string =>
    `regexp_replace(regexp_replace(${value}, ' ?(UTC|Z)$', '+00'), '([T ]\\d+:\\d\\d)(:[\\d.]+)? ?([-+])', '\\1\\2\\3')`;
  const seconds = (value: string): string => `regexp_replace(${tidy(value)}, '([T ]\\d+:\\d\\d)([-+])', '\\1:00\\2')`;
  const pattern = `${isoDate}[T ]${clock(digits)} ?(?:Z|UTC|[-+]${offset})`;
  return matching(
    pattern,
    type,
    (value) => `coalesce(TRY_CAST(${value} AS ${type}), TRY_CAST(${seconds(value)} AS ${type}))`,
  );
}

/** The reading that the user's own pattern gives. */
export function formatReading(format: string): Reading {
  const type = format.includes("%z") ? zoned : /%[HI]/.test(format) ? "TIMESTAMP" : "DATE";
  const convert = (value: string): string => `CAST(try_strptime(${value}, ${quoteText(format)}) AS ${type})`;
  return { ...matching(formatPattern(format), type, convert), note: `has dates that were read as ${format}` };
}

const instants = (): Reading => offsets(zoned, "\\d\\d(?::?\\d\\d)?", 6);
const stamps = (digits: number): string => `${isoDate}(?:[T ]${clock(digits)})?`;

export function newTimeReadings(): Reading[] {
  return [
    cast(isoDate, "DATE"),
    cast(stamps(6), "TIMESTAMP"),
    cast(stamps(9), "TIMESTAMP_NS"),
    instants(),
    // Without seconds it could be a score or a duration.
    cast(withSeconds(6), "TIME"),
    ...spelled("DATE"),
    ...spelled("TIMESTAMP"),
  ];
}

export function timeReadings(type: string, first: Reading[]): Reading[] {
  if (type === "TIME") return [cast(clock(6), type)];
  const digits = type === "TIMESTAMP_NS" ? 9 : 6;
  const base = type === "TIMESTAMP_NS" ? type : "TIMESTAMP";
  const zone = type === zoned ? instants() : offsets(base, "00(?::?00)?", digits);
  return [...first, zone, cast(stamps(digits), base), ...spelled("TIMESTAMP")].map((reading) => {
    if (reading.type === type) return reading;
    const note = type === zoned ? "has times without a zone, which were taken as UTC" : reading.note;
    return { ...reading, type, note, convert: (column) => roundTrip(reading.convert(column), reading.type, type) };
  });
}
