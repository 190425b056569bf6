/** SQL that spells values as Postgres does, each for the type that carries it on the Postgres wire. */

import { type Column, parseType, type SqlType } from "@lakehouse/sql";
import { carrierOf } from "@lakehouse/sql/postgres";
import { jsonValue } from "./json-text.ts";

/** A list of texts, for positionally named columns. */
export function postgresCells(columns: Column[]): string {
  return columns.map(({ type }, index) => postgresText(`c${index}`, parseType(type))).join(", ");
}

function postgresText(value: string, type: SqlType): string {
  const { name, element } = carrierOf(type);
  const text = `${value}::VARCHAR`;
  if (element && type.kind === "list") {
    const item = postgresText("item", type.element);
    const quoted = "BN".includes(element.category)
      ? item
      : `'"' || replace(replace(${item}, '\\', '\\\\'), '"', '\\"') || '"'`;
    const items = `list_transform(${value}, lambda item: coalesce(${quoted}, 'NULL'))`;
    return `CASE WHEN ${value} IS NOT NULL THEN concat('{', list_aggregate(${items}, 'string_agg', ','), '}') END`;
  }
  if (type.kind !== "scalar") return `CASE WHEN ${value} IS NOT NULL THEN ${jsonValue(value, type, 0)} END`;
  switch (name) {
    case "bool":
      return `CASE WHEN ${value} THEN 't' WHEN NOT ${value} THEN 'f' END`;
    case "bytea":
      return `'\\x' || lower(hex(${value}))`;
    case "float4":
    case "float8":
      return `CASE WHEN isnan(${value}) THEN 'NaN' WHEN isinf(${value}) THEN replace(${text}, 'inf', 'Infinity')
        ELSE ${text} END`;
    case "numeric":
      return /\((\d+),\1\)/.test(type.text) ? `replace(${text}, '.', '0.')` : text;
    case "date":
    case "timestamp":
    case "timestamptz":
      return `CASE WHEN ${value} < '0001-01-01' AND isfinite(${value}) THEN replace(${text}, ' (BC)', '') || ' BC'
        ELSE ${text} END`;
    case "interval":
      return `replace(${text}, 'month', 'mon')`;
    default:
      // Joining it to nothing drops the JSON type.
      return type.name === "VARCHAR" ? value : `(${text} || '')`;
  }
}
