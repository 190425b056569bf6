/** Looks for duplicate keys. The engine's equality is Postgres's: the two zeros are one value, and so are all NaNs. */
import type { Constraint } from "@lakehouse/proto/internal";
import { type Json, keyMatch, keyPresent, quoteName, quoteText } from "@lakehouse/sql";
import { cured, findCures } from "./cures.ts";
import type { Checkout } from "./engines.ts";
import { queryGuarded } from "./guarded-sql.ts";

export interface Probed {
  /** SQL for a table, or a query in brackets. */
  table: string;
  /** Whether the new rows are among its rows already. */
  holdsRows: boolean;
}

/** The types whose text is exact, and by which a scan skips files safely. */
const bounded = /^(U?(TINY|SMALL|BIG)INT|U?INTEGER|DECIMAL\(.*|VARCHAR|UUID|DATE|TIMESTAMP( WITH TIME ZONE)?)$/;

/**
 * Whether two of `rows` have the same key, or one has that of a row of the table. `rows` is SQL for a relation with the
 * table's columns. Only those of the table's files are read whose bounds overlap the new keys'.
 */
export async function repeatsKey(checkout: Checkout, key: Constraint, rows: string, probed?: Probed): Promise<boolean> {
  const keys = `(SELECT ${columnsOf(key)} FROM ${rows} WHERE ${keyPresent(key)})`;
  const { repeats, count, overlaps } = await survey(checkout, key, keys);
  if (repeats || !probed || count === 0) return repeats;
  const near = `(SELECT ${columnsOf(key)} FROM ${probed.table} WHERE ${overlaps})`;
  const sql = `SELECT count(*) FROM ${near} AS old SEMI JOIN ${keys} AS new ON ${keyMatch(key, "old", "new")}`;
  const [[found] = []] = await queryOwn(checkout, sql);
  return Number(found) > (probed.holdsRows ? count : 0);
}

/** `overlaps` is a condition that holds for each of the keys, and lets a scan skip the files that can have none. */
export async function survey(
  checkout: Checkout,
  key: Constraint,
  keys: string,
): Promise<{ repeats: boolean; count: number; overlaps: string }> {
  const described = await checkout.engine.describe(`SELECT ${columnsOf(key)} FROM ${keys}`, {}, checkout.signal);
  const columns = key.nullsNotDistinct ? [] : described.filter(({ type }) => bounded.test(type));
  // The first character keeps a byte-order mark from being dropped on the way.
  const ends = columns.flatMap(({ name }) => ["min", "max"].map((end) => `, ':' || ${end}(${quoteName(name)})`));
  const groups = `(SELECT count(*), ${columnsOf(key)} FROM ${keys} GROUP BY ALL) AS keys(__lakehouse_size)`;
  const sql = `SELECT max(__lakehouse_size) > 1, count(*)${ends.join("")} FROM ${groups}`;
  const [[repeats, count, ...values] = []] = await queryOwn(checkout, sql);
  const ranges = columns.flatMap(({ name, type }, index) => {
    const texts = values.slice(2 * index, 2 * index + 2).map((value) => String(value).slice(1));
    // DuckLake pastes a bound into its own SQL, which a NUL or a template token would break.
    if (Number(count) === 0 || texts.some((text) => /[{\0]/.test(text))) return [];
    const [low, high] = texts.map((text) => `CAST(${quoteText(text)} AS ${type})`);
    return `${quoteName(name)} >= ${low} AND ${quoteName(name)} <= ${high}`;
  });
  return { repeats: repeats === true, count: Number(count), overlaps: ranges.join(" AND ") || "true" };
}

export function columnsOf({ columns }: Constraint): string {
  return columns.map((name) => quoteName(name)).join(", ");
}

/** Runs SQL of the executor's own, with its cures. A join derives no filter, since any text might end up in one. */
export async function queryOwn(given: Checkout, text: string): Promise<Json[][]> {
  const checkout = { ...given, parameters: {} };
  const sql = { text, spans: [] };
  const { skip, edits } = await findCures(checkout, sql);
  const rows = await queryGuarded(checkout, [
    "",
    await cured(checkout, sql, { skip: [...skip, "join_filter_pushdown"], edits }),
    "",
  ]);
  await checkout.skipOptimizers([]);
  return rows;
}
