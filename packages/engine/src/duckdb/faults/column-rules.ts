/** The defaults and NOT NULLs that DuckLake stores and then ignores, so that Lakehouse must apply them. */
import { type Column, parseType, quoteName } from "@lakehouse/sql";

const isNested = ({ type }: Column): boolean => parseType(type).kind !== "scalar";

/** DuckLake loads no default for a list, a struct or a map. */
export function ignoredDefaults<Each extends Column & { default: string | null }>(columns: Each[]): Each[] {
  return columns.filter((column) => column.default !== null && isNested(column));
}

/** DuckLake enforces NOT NULL from a new file's statistics, which cover only leaf columns. */
export function ignoredNotNulls(columns: (Column & { nullable?: boolean })[]): string[] {
  return columns
    .filter((column) => column.nullable === false && (isNested(column) || column.type === "VARIANT"))
    .map(({ name }) => name);
}

/** `IS NULL`, in a form that the engine can answer only from the values, and never from statistics. */
export function isNullByValue(column: string): string {
  return `list_count([${quoteName(column)}]) = 0`;
}
