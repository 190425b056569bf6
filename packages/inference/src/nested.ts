/** Readings of lists, structs and maps into a type that a table has already. */
import { foldName, parseType, printType, type SqlType, widens } from "@lakehouse/sql";
import { type Reading, roundTrip } from "./reading.ts";

/** Tries the table's type, then that type plus the file's new fields, then also with the file's wider number types. */
export function nestedReadings(value: { sql: string; type: string }, type: string, mayWiden: boolean): Reading[] {
  const own = parseType(value.type);
  const wanted = parseType(type);
  const wider = mayWiden ? [merge(wanted, own, false), merge(wanted, own, true)].map(printType) : [];
  return [...new Set([printType(wanted), ...wider])]
    .filter((each) => overlaps(own, parseType(each)))
    .map((each, index) => ({
      type: index === 0 && each === printType(wanted) ? type : each,
      convert: () => roundTrip(value.sql, value.type, each),
    }));
}

function counterpart(name: string, struct: SqlType): SqlType | undefined {
  return "fields" in struct ? struct.fields.find((field) => foldName(field.name) === foldName(name))?.type : undefined;
}

function merge(table: SqlType, file: SqlType, widenNumbers: boolean): SqlType {
  const inner = (a: SqlType, b: SqlType | undefined): SqlType => (b ? merge(a, b, widenNumbers) : a);
  if (table.kind === "list" && file.kind === "list") return { ...table, element: inner(table.element, file.element) };
  if (table.kind === "map" && file.kind === "map") return { ...table, value: inner(table.value, file.value) };
  if (table.kind !== "struct" || file.kind !== "struct") return widenNumbers && widens(table, file) ? file : table;
  const kept = table.fields.map(({ name, type }) => ({ name, type: inner(type, counterpart(name, file)) }));
  return { ...table, fields: [...kept, ...file.fields.filter(({ name }) => !counterpart(name, table))] };
}

/** DuckDB refuses even to try a cast between structs that have no field in common. */
function overlaps(a: SqlType, b: SqlType): boolean {
  if (a.kind === "list" && b.kind === "list") return overlaps(a.element, b.element);
  if (a.kind === "map" && b.kind === "map") return overlaps(a.value, b.value);
  if (a.kind !== "struct" || b.kind !== "struct") return a.kind === "scalar" || b.kind === "scalar";
  const shared = a.fields.flatMap(({ name, type }) => {
    const other = counterpart(name, b);
    return other ? [overlaps(type, other)] : [];
  });
  return shared.length > 0 && shared.every(Boolean);
}

/** For any other type: text that is the value as DuckDB prints it, or as JSON. */
export function printedReading(type: string): Reading {
  return {
    type,
    convert({ trimmed }) {
      const fromText = `TRY_CAST(${trimmed} AS ${type})`;
      const fromJson = `TRY_CAST(TRY_CAST(${trimmed} AS JSON) AS ${type})`;
      // Minifying JSON rounds long numbers, so text that holds one is not compared in its minified form.
      const minified = `CASE WHEN NOT regexp_matches(${trimmed}, '[\\d.]{17}') THEN try(json(${trimmed}))::VARCHAR END`;
      return `CASE WHEN CAST(${fromText} AS VARCHAR) = ${trimmed} THEN ${fromText}
        WHEN to_json(${fromJson})::VARCHAR IN (${trimmed}, ${minified}) THEN ${fromJson} END`;
    },
  };
}
