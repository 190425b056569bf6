/** How a table is named in an address, and in SQL that a person will read. */
import { quoteName } from "@lakehouse/sql";

/** A table as the API's requests name it. */
export type Place = Record<"project" | "schema" | "table", string>;

export const browsePath = (...names: string[]): string => `/browse/${names.map(encodeURIComponent).join("/")}`;

/** DuckDB's keywords that can't be a bare name. */
const reserved = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate
  collation column concurrently constraint create cross default deferrable desc describe distinct do else end except
  false fetch for foreign freeze from full glob group having ilike in initially inner intersect into is isnull join
  lambda lateral leading left like limit natural not notnull null offset on only or order outer overlaps pivot
  pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar some
  summarize symmetric table tablesample then to trailing true union unique unpack unpivot using variadic verbose when
  where window with`.split(/\s+/),
);

/** Quoted only where it must be. */
export const sqlName = (...parts: string[]): string =>
  parts.map((part) => (/^[a-z_][a-z\d_]*$/.test(part) && !reserved.has(part) ? part : quoteName(part))).join(".");

/** For a field that takes the name of a new schema, table or view. */
export const nameRule = {
  required: true,
  pattern: "[A-Za-z]\\w{0,63}",
  title: "Up to 64 letters, digits and underscores, with a letter first",
};

/** A name for a file's table that keeps to that rule. A letter loses only its accent. */
export const tableNameFor = (fileName: string): string =>
  fileName
    .replace(/\..*/, "")
    .normalize("NFKD")
    .replaceAll(/\p{Mark}/gu, "")
    .toLowerCase()
    .replaceAll(/\W+/g, "_")
    .replace(/^(?![a-z])/, "t_")
    .slice(0, 64);
