/** Looks for duplicate keys. The engine's equality is Postgres's: the two zeros are one value, and so are all NaNs. */
import type { Constraint } from "@lakehouse/proto/internal";
import { type Json, keyMatch, keyPresent, quoteName, quoteText } from "@lakehouse/sql";
import { cured, findCures } from "./cures.ts";
import type { Checkout } from "./engines.ts";
import { countIn, queryGuarded } from "./guarded-sql.ts";

export interface Probed {
  /** SQL for a table, or a query in brackets. */
  table: string;
  /** Whether the new rows are among its rows already. */
  holdsRows: boolean;
}

interface Survey {
  repeats: boolean;
  /** Of distinct keys. */
  count: number;
  /** A condition that holds for each of the keys, and lets a scan skip the files that can have none of them. */
  overlaps: string;
  /** That condition needs no cure. */
  isPlain: boolean;
}

/** The engine has no known fault in comparing these with a constant. */
const plainTypes = /^(U?(TINY|SMALL|BIG)INT|U?INTEGER|VARCHAR|UUID)$/;
/** These too have an exact text, and with their cures a scan skips files by them safely. */
const curedTypes = /^(DECIMAL\(.*|DATE|TIMESTAMP( WITH TIME ZONE)?)$/;

/**
 * Whether two of `rows` have the same key, or one has that of a row of the table. `rows` is SQL for a relation with the
 * table's columns. Only those of the table's files are read whose bounds overlap the new keys'.
 */
export async function repeatsKey(checkout: Checkout, key: Constraint, rows: string, probed?: Probed): Promise<boolean> {
  const keys = `(SELECT ${columnsOf(key)} FROM ${rows} WHERE ${keyPresent(key)})`;
  const { repeats, count, overlaps, isPlain } = await survey(checkout, key, keys);
  if (repeats || !probed || count === 0) return repeats;
  const own = probed.holdsRows ? count : 0;
  const near = `(SELECT ${columnsOf(key)} FROM ${probed.table} WHERE ${overlaps})`;
  if (isPlain) {
    // Ascending keys have no older row within their bounds, which is quicker to learn than by a join.
    const sql = `SELECT count(*) FROM (FROM ${near} LIMIT ${own + 1})`;
    if (countIn(await checkout.engine.query(sql, {}, checkout.signal)) === own) return false;
  }
  const sql = `SELECT count(*) FROM ${near} AS old SEMI JOIN ${keys} AS new ON ${keyMatch(key, "old", "new")}`;
  return countIn(await queryOwn(checkout, sql)) > own;
}

export async function survey({ engine, signal }: Checkout, key: Constraint, keys: string): Promise<Survey> {
  // The first character keeps a byte-order mark from being dropped on the way.
  const bounds = key.columns.map((name) => {
    const column = quoteName(name);
    return `[typeof(min(${column})), ':' || min(${column})::VARCHAR, ':' || max(${column})::VARCHAR]`;
  });
  const groups = `(SELECT count(*) AS __lakehouse_size, ${columnsOf(key)} FROM ${keys} GROUP BY ALL)`;
  const sql = `SELECT max(__lakehouse_size) > 1, count(*), ${bounds.join(", ")} FROM ${groups}`;
  const [[repeats, count, ...found] = []] = await engine.query(sql, {}, signal);
  const ranges = key.columns.flatMap((name, index) => {
    const [type = "", ...texts] = found[index] as string[];
    // DuckLake pastes a bound into its own SQL, which a NUL or a template token would break.
    const isSafe = texts.every((text) => text && !/[{\0]/.test(text));
    if (key.nullsNotDistinct || !isSafe || !(plainTypes.test(type) || curedTypes.test(type))) return [];
    const [low, high] = texts.map((text) => `CAST(${quoteText(text.slice(1))} AS ${type})`);
    return { type, sql: `${quoteName(name)} >= ${low} AND ${quoteName(name)} <= ${high}` };
  });
  return {
    repeats: repeats === true,
    count: Number(count),
    overlaps: ranges.map(({ sql }) => sql).join(" AND ") || "true",
    isPlain: ranges.length > 0 && ranges.every(({ type }) => plainTypes.test(type)),
  };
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
