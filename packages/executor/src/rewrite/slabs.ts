/** Divides a table that is too large to sort at once into slabs of its order, each of which is read by a scan of its own. */
import type { Transaction } from "../engines.ts";
import { type Order, sortKey } from "./order.ts";

const sampleRows = 20_000;

/** A condition for each slab, in order. Every row meets exactly one. */
export async function slabsOf(
  { engine, settings, signal }: Transaction,
  rows: string,
  order: Order,
): Promise<string[]> {
  const ask = async (sql: string) => (await engine.query(sql, {}, signal))[0] ?? [];
  const [total] = await ask(`SELECT count(*) FROM ${rows}`);
  const place = sortKey([...order.partition, ...order.keys, order.tieBreaker]);
  const percent = Math.min((100 * sampleRows) / Number(total), 100).toFixed(12);
  await ask(`CREATE OR REPLACE TEMP TABLE sampled AS
    SELECT ${place} AS place, ${sortKey(order.range)} AS range, strlen(concat(${order.texts})) AS bytes
    FROM (FROM ${rows} USING SAMPLE ${percent} PERCENT (bernoulli))`);
  const [width] = await ask(`SELECT avg(bytes) + ${16 * (order.columns.length + 2)} FROM temp.sampled`);
  // A sort's runs and their merger are on disk together.
  const room = Math.max(settings.LAKEHOUSE_SPILL_LIMIT, settings.LAKEHOUSE_MEMORY_LIMIT) / 4;
  const slabs = Math.max(Math.ceil((Number(total) * Number(width)) / room), 1);

  // A slab begins where a value does, unless that value has so many rows that it must be divided.
  await ask(`CREATE OR REPLACE TEMP TABLE bounds AS
    SELECT slab, min(CASE WHEN share * ${slabs} > 0.25 THEN place ELSE range END) AS bound FROM (
      SELECT *, ntile(${slabs}) OVER (ORDER BY place) AS slab, count(*) OVER (PARTITION BY range) / count(*) OVER () AS share
      FROM temp.sampled
    ) GROUP BY slab`);
  const [count] = await ask("SELECT greatest(count(*), 1) FROM temp.bounds");
  const from = (slab: number): string => `${place} >= (SELECT bound FROM temp.bounds WHERE slab = ${slab})`;
  return Array.from({ length: Number(count) }, (_, index) =>
    [index > 0 ? from(index + 1) : "true", index + 1 < Number(count) ? `NOT ${from(index + 2)}` : "true"].join(" AND "),
  );
}

export async function dropSlabs({ engine }: Transaction): Promise<void> {
  for (const name of ["sampled", "bounds"]) await engine.query(`DROP TABLE temp.${name}`);
}
