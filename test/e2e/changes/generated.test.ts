/**
 * Takes a table through generated writes, transactions, upkeep and changes of columns, and notes what each reader sees after
 * every one. Between any two of those versions, the feed must lead through all that were noted, or name where to start again.
 * LAKEHOUSE_TEST_HISTORIES gives the number of tables, and LAKEHOUSE_TEST_SEED makes others.
 */
import type { LakehouseClient } from "@lakehouse/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Dice, diceFor } from "../../differential/dice.ts";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { failuresOf, runPass } from "../harness/upkeep.ts";

const histories = Number(process.env.LAKEHOUSE_TEST_HISTORIES ?? 2);
let lake: Lake;
let readers: LakehouseClient[];
const seen = { changes: 0, interruptions: 0, compactions: 0 };

beforeAll(async () => {
  lake = await borrowLake();
  readers = [lake.admin, (await lake.user("follower@example.com")).client];
  await lake.admin.query("CREATE SCHEMA fed");
  await lake.admin.query('GRANT SELECT ON SCHEMA fed TO "follower@example.com"');
});
afterAll(() => lake.stop());

/** Few values, so that rows repeat. The last two names are those of DuckLake's own columns. */
const columns =
  "k INTEGER, region VARCHAR, secret VARCHAR, f DOUBLE, filename STRUCT(a INTEGER[]), snapshot_id INTEGER";

function rowsOf({ several, pick, below }: Dice): string {
  const row = () =>
    `(${pick(["NULL", below(6)])}, ${pick(["'eu'", "'eu'", "'us'", "NULL"])}, 's${below(2)}', ${pick(["0.0", "'-0.0'::DOUBLE", "'nan'", "NULL"])},
      ${pick(["NULL", "{a: [1, NULL]}"])}, ${below(2)})`;
  return `(k, region, secret, f, filename, snapshot_id) VALUES ${several(8, row)}`;
}

function writeOf(dice: Dice, table: string): string {
  const { pick, below } = dice;
  const some = pick([`k = ${below(6)}`, `k % 2 = ${below(2)}`, "k IS NULL", `snapshot_id = ${below(2)}`]);
  const set = pick(["region = 'eu'", "region = 'us'", "secret = 'new'", "k = k", "k = (k + 1) % 6", "f = -f"]);
  return pick([
    ...Array.from({ length: 4 }, () => `INSERT INTO ${table} ${rowsOf(dice)}`),
    `UPDATE ${table} SET ${set} WHERE ${some}`,
    `UPDATE ${table} SET ${set} WHERE ${some}`,
    `DELETE FROM ${table} WHERE ${some}`,
    `DELETE FROM ${table} WHERE k = ${below(6)} AND region = 'eu'`,
    `MERGE INTO ${table} t USING (SELECT ${below(7)} AS k) s ON t.k = s.k
     WHEN MATCHED THEN UPDATE SET secret = 'merged' WHEN NOT MATCHED THEN INSERT (k, region) VALUES (s.k, 'eu')`,
  ]);
}

/** Gives true if the feed may break off there. */
async function step(dice: Dice, table: string, versions: number[]): Promise<boolean> {
  const { admin } = lake;
  const { below, pick, name } = dice;
  const roll = below(100);
  if (roll < 55) await admin.query(writeOf(dice, table));
  else if (roll < 72) {
    const writes = dice.several(4, () => writeOf(dice, table));
    await admin.transaction(async (transaction) => {
      for (const sql of writes) await transaction.query(sql);
    });
  } else if (roll < 85) expect(failuresOf(await runPass(admin, table))).toEqual([]);
  else if (roll < 94) {
    const harmless = [
      `TRUNCATE ${table}`,
      `ALTER TABLE ${table} CLUSTER BY ${pick(["(k)", "NONE"])}`,
      `ALTER TABLE ${table} SET PARTITIONED BY (${pick(["region", "snapshot_id"])})`,
      `ALTER TABLE ${table} ALTER COLUMN secret SET DEFAULT '${name("d")}'`,
    ];
    await admin.query(pick(harmless));
  } else {
    const breaking = [
      `ALTER TABLE ${table} ADD COLUMN ${name("extra")} INTEGER DEFAULT 7`,
      `ALTER TABLE ${table} ALTER COLUMN k TYPE BIGINT`,
      `CREATE OR REPLACE TABLE ${table} AS FROM ${table} WHERE k <> 3`,
      `RESTORE TABLE ${table} TO VERSION ${pick(versions)}`,
    ];
    await admin.query(pick(breaking));
    return true;
  }
  return false;
}

/** A float goes as its text, which tells the zeros apart. */
const shown = "SELECT * REPLACE (f::VARCHAR AS f) FROM";

interface Noted {
  version: number;
  mayBreak: boolean;
  /** For each reader. */
  results: { columns: { name: string }[]; rows: unknown[][] }[];
}

async function note(table: string, mayBreak: boolean): Promise<Noted> {
  const results = await Promise.all(readers.map((reader) => reader.query(`${shown} ${table}`)));
  return { version: Number(results[0]?.snapshotId), mayBreak, results };
}

async function follow(table: string, [first, ...later]: Noted[], reader: number) {
  const [from, to] = [first?.version, (later.at(-1) ?? first)?.version];
  const sql = `${shown} table_changes('${table}', ${from}, ${to})`;
  const feed = await readers[reader]?.query(sql).catch((error) => error);
  if (feed.reason === "FEED_INTERRUPTED") {
    const restart = Number(/start again from version (\d+)/.exec(feed.message)?.[1]);
    expect(later.find(({ version }) => version >= restart)?.mayBreak, `${sql}: ${feed.message}`).toBe(true);
    await readers[reader]?.query(`FROM table_changes('${table}', ${restart}, ${to})`);
    return void seen.interruptions++;
  }
  if (feed instanceof Error) throw feed;

  // As in time travel, a restricted reader gets no column that is gone today.
  const past = await readers[reader]?.query(`${shown} ${table} AT (VERSION => ${to}) LIMIT 0`);
  expect(feed.columns.slice(0, -2)).toEqual(past?.columns);
  const rowsAt = (noted: Noted | undefined) => {
    const { columns = [], rows = [] } = noted?.results[reader] ?? {};
    const isKept = columns.map(({ name }) => reader === 0 || past?.columns.some((column) => column.name === name));
    return rows.map((row) => JSON.stringify(row.filter((_, at) => isKept[at]))).sort();
  };
  const rows = rowsAt(first);
  const pending = (feed.rows as unknown[][]).map((row) => ({
    row: JSON.stringify(row.slice(0, -2)),
    type: row.at(-2),
    version: Number(row.at(-1)),
  }));
  seen.changes += pending.length;
  const byVersion = Map.groupBy(pending, ({ version }) => version);
  expect([...byVersion.keys()].filter((version) => version <= Number(from) || version > Number(to))).toEqual([]);
  for (const noted of later) {
    for (const version of [...byVersion.keys()].filter((each) => each <= noted.version).sort((a, b) => a - b)) {
      const { insert = [], delete: gone = [] } = Object.groupBy(byVersion.get(version) ?? [], ({ type }) =>
        String(type),
      );
      byVersion.delete(version);
      for (const { row } of gone) {
        expect(rows, `${sql} deletes at ${version}`).toContain(row);
        expect(
          insert.map((each) => each.row),
          `${sql} undoes itself at ${version}`,
        ).not.toContain(row);
        rows.splice(rows.indexOf(row), 1);
      }
      rows.push(...insert.map(({ row }) => row));
    }
    expect(rows.sort(), `${sql} up to ${noted.version}, for reader ${reader}`).toEqual(rowsAt(noted));
  }
}

test.each(Array.from({ length: histories }, (_, index) => index))(
  "history %i",
  async (index) => {
    const dice = diceFor(`changes ${index}`);
    const table = `fed.t${index}`;
    await lake.admin.query(`CREATE TABLE ${table} (${columns})`);
    await lake.admin.query(`ALTER TABLE ${table} SET ROW FILTER (region = 'eu')`);
    await lake.admin.query(`ALTER TABLE ${table} ALTER COLUMN secret SET MASK blank`);
    const noted = [await note(table, false)];
    while (noted.length < 36) {
      const versions = noted.map(({ version }) => version);
      noted.push(await note(table, await step(dice, table, versions)));
    }
    const { rows: history } = await lake.admin.query(`DESCRIBE HISTORY ${table}`);
    seen.compactions += history.filter((row) => row.includes("compact")).length;

    const starts = noted.flatMap(({ mayBreak }, at) => (mayBreak || at === 0 ? at : []));
    const unbroken = starts.map((start, at) => noted.slice(start, starts[at + 1]));
    const others = Array.from({ length: 8 }, () => dice.below(noted.length)).map((start) =>
      noted.slice(start, start + 1 + dice.below(12)),
    );
    for (const range of [noted, ...unbroken, ...others])
      await Promise.all(readers.map((_, reader) => follow(table, range, reader)));
  },
  180_000,
);

test("the histories had changes, interruptions and compactions", () => {
  expect(Object.values(seen).map((count) => count > 0)).toEqual([true, true, true]);
});
