/** Works out the period to which a query narrows a table. */
import type { TimeBounds } from "@lakehouse/sql";
import { readTree } from "../duckdb/json.ts";
import { timeConditions } from "../duckdb/time-conditions.ts";
import type { Operations } from "../protocol.ts";
import { type Call, keepNumbers, print } from "./parse.ts";

const dayMs = 86_400_000;
const firstMs = Date.parse("0001-01-02");
const lastMs = Date.parse("9999-01-01");

/** The bounds may be wider than the query's. A condition whose value can't be had gives none. */
export async function timeBounds(
  { sql, table, column }: Parameters<Operations["timeBounds"]>[0],
  call: Call,
  query: Operations["query"],
): Promise<TimeBounds> {
  const tree = readTree(await call("json_serialize_sql($1::VARCHAR)", sql), keepNumbers);
  const bounds: TimeBounds = {};
  for (const { side, value, byDay } of timeConditions(tree, table, column)) {
    const printed = await print(value, call);
    const time = `CAST(${byDay ? `CAST((${printed}) AS DATE)` : `(${printed})`} AS TIMESTAMPTZ)`;
    const rows = await query({ sql: `SELECT epoch_ms(${time})` }).catch(() => []);
    const ms = Number(rows[0]?.[0] ?? Number.NaN);
    if (!(ms > firstMs && ms < lastMs)) continue;
    // A millisecond either way covers the microseconds, however they were rounded.
    if (side === "since") bounds.since = Math.max(ms - 1, bounds.since ?? firstMs);
    else bounds.until = Math.min(ms + (byDay ? dayMs : 2), bounds.until ?? lastMs);
  }
  return bounds;
}
