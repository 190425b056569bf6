/** Postgres's own SQLSTATEs, which are finer than the catalogue's, and which its drivers make exceptions of. Pure. */
import { type LakehouseError, reasons } from "@lakehouse/runtime/errors";

/** By the catalogue's state. The first that fits the message counts. */
const finer: Record<string, [state: string, message: RegExp][]> = {
  "22000": [
    ["22012", /^division by zero/],
    ["22001", /^value too long/],
    ["21000", /^More than one row returned by a subquery/],
    ["22008", /^(date|time|interval)\S* .*out of range/i],
    ["22007", /^invalid input syntax for type (date|time|interval)/],
    ["22P02", /^(invalid input syntax|malformed array literal)/],
    ["22003", /out of range|^Overflow|^Could not (convert|cast) .* to DECIMAL/],
    ["22023", /^time zone /],
  ],
  "42000": [
    ["42703", /^column .* does not exist/],
    ["42702", /is ambiguous$/],
    ["42883", /^(function|operator) .*does not exist/],
    ["42803", /must appear in the GROUP BY clause/],
    ["42804", /can't be (matched|used as)/],
    ["42846", /can't be cast to/],
  ],
  "0A000": [["42883", /^The function \S+ doesn't exist/]],
  "23514": [["22001", /"[^"]*::varchar\(\d+\)"/]],
};

export function postgresStateOf({ reason, message }: LakehouseError): string {
  const { sqlState } = reasons[reason];
  return finer[sqlState]?.find(([, pattern]) => pattern.test(message))?.[0] ?? sqlState;
}
