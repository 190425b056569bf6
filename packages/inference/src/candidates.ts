/** Lists the readings that a column may have, best first. The first that converts every value is chosen. */

import type { Kind } from "@lakehouse/delimited";
import { parseType, widens } from "@lakehouse/sql";
import type { SourceColumn } from "./column.ts";
import { dayOrder } from "./date-format.ts";
import { nestedReadings, printedReading } from "./nested.ts";
import { isNumberType, newNumberReadings, numberReadings } from "./numbers.ts";
import { anyCase, emptyReading, matching, type Reading, textReading } from "./reading.ts";
import { formatReading, isTimeType, newTimeReadings, timeReadings } from "./times.ts";

/** The type of a table's column, which may be widened, or one that the user declared, which may not. */
export interface Wanted {
  type: string;
  declared: boolean;
}

/** What the user has said of how the file is written. */
export interface Habits {
  dateFormat?: string;
  decimalSeparator?: "." | ",";
}

const newTimes = newTimeReadings();
const newNumbers = { known: newNumberReadings(true), guessed: newNumberReadings(false) };

export function candidatesFor(column: SourceColumn, wanted: Wanted | undefined, options: Habits): Reading[] {
  const { dateFormat = "", decimalSeparator } = options;
  const formatted = dateFormat.includes("%") ? [formatReading(dateFormat)] : [];
  const readings = wanted ? readingsAs(column, wanted, formatted) : newReadings(column, formatted);
  // Native numbers in JSON, workbooks and Parquet always use a decimal point, whatever separator the user gave.
  const { kinds, withCommas } = column;
  const separator = kinds.includes("number") && !withCommas ? "." : decimalSeparator;
  const order = dayOrder(dateFormat);
  const allowed = readings.filter(({ convention }) => {
    const chosen = convention === "." || convention === "," ? separator : order;
    return !convention || !chosen || convention === chosen;
  });
  return allowed.map((reading) => (withCommas && reading.convention === "," ? respelt(reading, withCommas) : reading));
}

/** Applies `reading` to the SQL `trimmed`, not the column's own text. Its pattern is dropped: samples would differ. */
function respelt(reading: Reading, trimmed: string): Reading {
  const { convert, sizing } = reading;
  return {
    ...reading,
    pattern: undefined,
    convert: (column) => convert({ ...column, trimmed }),
    sizing: sizing && {
      measures: (column) => sizing.measures({ ...column, trimmed }),
      sized: (measured) => respelt(sizing.sized(measured), trimmed),
    },
  };
}

function newReadings({ typed, kinds, samples }: SourceColumn, formatted: Reading[]): Reading[] {
  if (typed) return [{ type: typed.type, total: true, convert: () => typed.sql }];
  const mayBe = (kind: Kind): boolean => kinds.length === 0 || kinds.includes("unknown") || kinds.includes(kind);
  const known = kinds.length === 1 && kinds[0] === "number";
  // Words such as `Inf`, and IP addresses, only look like numbers.
  const isWords =
    !known && samples.length > 0 && samples.every(({ value }) => /^\D+$|^\d+(\.[012]\d\d){3}$/.test(value));
  return [
    { ...emptyReading("VARCHAR"), convert: textReading.convert },
    ...formatted,
    ...(mayBe("number") && !isWords ? newNumbers[known ? "known" : "guessed"] : []),
    ...(mayBe("boolean") ? [booleans("true", "false")] : []),
    ...newTimes,
    textReading,
  ];
}

function readingsAs(column: SourceColumn, { type, declared }: Wanted, formatted: Reading[]): Reading[] {
  const { typed } = column;
  const isBytes = typed?.type === "BLOB";
  if (typed && widens(parseType(typed.type), parseType(type))) {
    return [{ type, total: true, convert: () => `CAST(${typed.sql} AS ${type})` }];
  }
  if (type === "VARCHAR") return [isBytes ? { type, convert: () => `try(decode(${typed.sql}))` } : textReading];
  const empty = emptyReading(type);
  if (isNumberType(type)) return [empty, ...numberReadings(type, !declared)];
  if (isTimeType(type)) return [empty, ...timeReadings(type, formatted)];
  if (type === "BOOLEAN") return [empty, booleans("true|t|yes|y|1", "false|f|no|n|0")];
  if (type === "UUID") return [empty, matching("[\\da-fA-F-]{36}", type, (value) => `TRY_CAST(${value} AS UUID)`)];
  if (type === "JSON") return [empty, jsonReading(column)];
  return [empty, ...(typed ? nestedReadings(typed, type, !declared) : []), printedReading(type)];
}

function booleans(yes: string, no: string): Reading {
  const words = yes.split("|").map((word) => `'${word}'`);
  return matching(anyCase(`${yes}|${no}`), "BOOLEAN", (value) => `lower(${value}) IN (${words})`);
}

/** A JSON file's strings are JSON strings. In a CSV file, the text has to be JSON itself. */
function jsonReading({ kinds }: SourceColumn): Reading {
  const strings = kinds.includes("string");
  return {
    type: "JSON",
    convert({ text, trimmed }) {
      const parsed = `TRY_CAST(${trimmed} AS JSON)`;
      if (!strings) return parsed;
      return kinds.length === 1
        ? `to_json(${text})`
        : `CASE WHEN ${parsed} IS NULL THEN to_json(${text}) ELSE ${parsed} END`;
    },
  };
}
