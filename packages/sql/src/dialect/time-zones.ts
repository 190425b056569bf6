/** SQL between an instant and the time on a zone's clock. The engine itself always computes in UTC. Pure. */
import { quoteText } from "../quote.ts";
import { fixedOffset } from "./runtime/zones.ts";
import type { Locale } from "./values.ts";

const shift = (seconds: number): string => (seconds === 0 ? "" : ` + to_seconds(${seconds})`);

export function toLocal(sql: string, { timeZone }: Locale): string {
  const east = fixedOffset(timeZone);
  return east === undefined ? `timezone(${quoteText(timeZone)}, ${sql})` : `(CAST(${sql} AS TIMESTAMP)${shift(east)})`;
}

export function fromLocal(sql: string, { timeZone }: Locale): string {
  const east = fixedOffset(timeZone);
  return east === undefined
    ? `timezone(${quoteText(timeZone)}, ${sql})`
    : `CAST((${sql})${shift(-east)} AS TIMESTAMPTZ)`;
}
