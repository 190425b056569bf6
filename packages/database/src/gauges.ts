import { gauge, type Shutdown } from "@lakehouse/runtime";
import type { Queryable } from "./database.ts";

export type QueryGauge = (database: Queryable, shutdown: Shutdown) => void;

/**
 * A gauge that a query answers at each scrape, so every replica gives the same values. Each row is a sample, unless
 * its `value` is NULL, and its other columns are labels.
 */
export function queryGauge(name: string, help: string, sql: string): QueryGauge {
  const { follow } = gauge(name, help);
  return (database, shutdown) => {
    const read = async () =>
      (await database.query<Record<string, string>>(sql, []))
        .filter(({ value }) => value !== null)
        .map(({ value, ...labels }) => ({ labels, value: Number(value) }));
    shutdown.add(name, follow(read));
  };
}
