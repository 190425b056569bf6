/** SQL that spells a value as Postgres's output functions do. Pure. */
import { toLocal } from "./time-zones.ts";
import { isQuotient, isReference, isText, isVector, unsupported } from "./types.ts";
import { fill, type Locale, referenced, runtime, type Value } from "./values.ts";

/** An interval's months, days and microseconds, with spaces between. */
export const intervalParts = (sql: string): string =>
  fill(
    "(year($1) * 12 + month($1)) || ' ' || day($1) || ' ' || (hour($1) * 3600000000 + minute($1) * 60000000 + microsecond($1))",
    sql,
  );

/** A zone's distance from UTC at that time, in seconds. */
export const offsetOf = (sql: string, { timeZone }: Locale): string =>
  timeZone === "UTC" ? "0" : fill(`(epoch_us(${toLocal("$1", { timeZone })}) - epoch_us($1)) // 1000000`, sql);

export function outputOf({ sql, type, fields }: Value, locale: Locale): string {
  if (fields) throw unsupported("A row can only be compared, or made JSON.");
  const spelt = "CAST($1 AS VARCHAR)";
  const dated = (text: string): string =>
    `CASE WHEN contains(${spelt}, '(BC)') THEN replace(${text}, ' (BC)', '') || ' BC' ELSE ${text} END`;
  if (isText(type) || type.name === "unknown") return sql;
  if (isReference(type)) return referenced(type, "name", sql, locale);
  if (isVector(type)) return `array_to_string(${sql}, ' ')`;
  if (type.element) {
    const item = outputOf({ sql: "__e", type: type.element }, locale);
    const quoted = `'"' || replace(replace(__t, '\\', '\\\\'), '"', '\\"') || '"'`;
    const needsQuotes = `__t = '' OR lower(__t) = 'null' OR regexp_matches(__t, '[{},"\\\\ \\t\\n\\r\\v\\f]')`;
    const items = `list_transform(list_transform($1, lambda __e: ${item}), lambda __t: CASE WHEN ${needsQuotes} THEN ${quoted} ELSE coalesce(__t, 'NULL') END)`;
    return fill(`CASE WHEN $1 IS NOT NULL THEN concat('{', list_aggregate(${items}, 'string_agg', ','), '}') END`, sql);
  }
  if (isQuotient(type))
    return fill(
      `CASE WHEN contains($1, 'e') OR $1 = '-0' THEN ${runtime("plain_number", "$1")} ELSE $1 END`,
      `printf('%.15g', ${sql})`,
    );
  switch (type.name) {
    case "bool":
      return `(CASE ${sql} WHEN true THEN 't' WHEN false THEN 'f' END)`;
    case "bytea":
      return `('\\x' || lower(hex(${sql})))`;
    case "float4":
    case "float8": {
      const isPlain = `$1 = 0 OR abs($1) BETWEEN 0.001 AND ${type.name === "float4" ? "999999" : "99999999999999"}`;
      return fill(
        `CASE WHEN ${isPlain} THEN rtrim(rtrim(${spelt}, '0'), '.') ELSE ${runtime("float_text", "$1", `'${type.name}'`)} END`,
        sql,
      );
    }
    case "numeric": {
      // The engine leaves out the zero before the point if a type has no place for it.
      const whole = `CAST(CAST(${sql} AS DECIMAL(38,${type.scale})) AS VARCHAR)`;
      const text = type.scale === 38 ? `replace(${whole}, '.', '0.')` : whole;
      return type.varies && type.scale ? `rtrim(rtrim(${text}, '0'), '.')` : text;
    }
    case "date":
    case "timestamp":
      return fill(dated(spelt), sql);
    case "timestamptz": {
      if (locale.timeZone === "UTC") return fill(dated(spelt), sql);
      const local = `CAST(${toLocal("$1", locale)} AS VARCHAR)`;
      return fill(
        `CASE WHEN isfinite($1) THEN ${runtime("zoned_text", local, offsetOf("$1", locale))} ELSE ${spelt} END`,
        sql,
      );
    }
    case "interval":
      return runtime("interval_text", intervalParts(sql));
    default:
      // Joining it to nothing drops the JSON type.
      return `(CAST(${sql} AS VARCHAR) || '')`;
  }
}
