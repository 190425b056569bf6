/** Checks on rows, as SQL and in words. Catalog validates a check, and guards its predicate, before it is stored. */
import { quoteName, quoteText } from "./quote.ts";

export interface Check {
  kind: string;
  columns: string[];
  values: string[];
  min: string;
  max: string;
  predicate: string;
  warn: boolean;
}

/** What the check demands, such as `amount is at least 0`. */
export function describeCheck({ kind, columns, values, min, max, predicate }: Check): string {
  const names = columns.join(", ");
  const bounds = [min && `at least ${min}`, max && `at most ${max}`].filter(Boolean).join(" and ");
  const words: Record<string, string> = {
    not_null: `${names} is not null`,
    unique: `${names} is unique`,
    accepted_values: `${names} is one of ${values.join(", ")}`,
    range: `${names} is ${bounds}`,
    row_count: `there are ${bounds} rows`,
  };
  return words[kind] ?? predicate;
}

/** A query for the number of rows that fail, which for a row count is 1 or 0. */
export function countFailures(check: Check, relation: string): string {
  // The subquery hides virtual columns, among them the files' names.
  const rows = `(FROM ${relation})`;
  if (check.kind === "row_count") return `SELECT CAST(${outside("count(*)", check)} AS INTEGER) FROM ${rows}`;
  if (check.kind !== "unique") return `SELECT count(*) FROM ${rows} ${failingRows(check)}`;
  const groups = `SELECT count(*) AS size FROM ${rows} WHERE NOT (${hasNull(check)}) GROUP BY ${namesOf(check)}`;
  return `SELECT coalesce(sum(size), 0) FROM (${groups}) WHERE size > 1`;
}

/** The clauses that keep the rows that fail. As in SQL's constraints, a NULL fails only `not_null`. */
export function failingRows(check: Check): string {
  const [column] = namesOf(check);
  switch (check.kind) {
    case "not_null":
      return `WHERE ${hasNull(check)}`;
    case "unique":
      return `WHERE NOT (${hasNull(check)}) QUALIFY count(*) OVER (PARTITION BY ${namesOf(check)}) > 1`;
    case "accepted_values":
      return `WHERE CAST(${column} AS VARCHAR) NOT IN (${check.values.map(quoteText)})`;
    case "range":
      return `WHERE ${outside(String(column), check)}`;
    default:
      return `WHERE NOT (${check.predicate})`;
  }
}

const namesOf = ({ columns }: Check): string[] => columns.map((name) => quoteName(name));

function hasNull(check: Check): string {
  return `${namesOf(check).join(" IS NULL OR ")} IS NULL`;
}

function outside(value: string, { min, max }: Check): string {
  // As text, 0.5 would be rounded to fit a column of integers.
  const bound = (text: string): string => (/^-?\d+(\.\d+)?$/.test(text) ? text : quoteText(text));
  return [min && `${value} < ${bound(min)}`, max && `${value} > ${bound(max)}`].filter(Boolean).join(" OR ");
}
