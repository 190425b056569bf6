/**
 * After any sequence of definitions, a table is as plain DuckDB's is, and its project goes on. So too if
 * several are in one transaction.
 * LAKEHOUSE_TEST_TABLES sets how many are generated, and LAKEHOUSE_TEST_SEED the seed of the first.
 */
import { hash } from "node:crypto";
import type { Session } from "@lakehouse/client";
import { parseType, quoteName } from "@lakehouse/sql";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";
import { type Chance, createMoves, type Move } from "./harness/definitions.ts";
import type { Lake } from "./harness/lake.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";
import { failuresOf, runPass } from "./harness/upkeep.ts";

const firstSeed = Number(process.env.LAKEHOUSE_TEST_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.LAKEHOUSE_TEST_TABLES ?? 3) }, (_, index) => firstSeed + index);
const movesPerTable = 16;

/** What a lake refuses, and plain DuckDB takes. */
const ownRefusals = [
  /is reserved/,
  /has a default, which names its fields/,
  /A new field's default must be one plain value/,
  /can't be partitioned|can only be bucketed|can't bucket|is bucketed|is partitioned by this column/,
  /A partition's value can't hold a NUL/,
];

let lake: Lake;
let plain: Oracle;
beforeAll(async () => {
  lake = await borrowLake();
  await lake.admin.query("CREATE SCHEMA lab");
  await lake.admin.query("CREATE TABLE lab.neighbour (seed INTEGER)");
});
afterAll(() => lake.stop());
beforeEach(async () => {
  plain = await openOracle();
  await plain.run("CREATE SCHEMA lab");
  return plain.close;
});

function chanceOf(seed: number): Chance {
  let draws = 0;
  return (below) => hash("sha256", `${seed} ${draws++}`, "buffer").readUInt32BE() % below;
}

const inLake = async (sql: string) => (await lake.admin.query(sql)).rows;
const inPlain = (sql: string) => plain.rows(sql);

async function rowsOf(ask: typeof inLake, from: string): Promise<string[]> {
  return (await ask(`SELECT COLUMNS(*)::VARCHAR FROM ${from}`)).map((row) => JSON.stringify(row)).sort();
}

async function stateOf(ask: typeof inLake, table: string) {
  const columns = (await ask(`DESCRIBE ${table}`)).map((row) => row.slice(0, 3).map(String));
  const nulls = columns.map(([name = ""]) => `(SELECT count(*) FROM ${table} WHERE ${quoteName(name)} IS NULL)`);
  return { columns, rows: await rowsOf(ask, table), nulls: await ask(`SELECT ${nulls}`) };
}

/** Makes the move on both sides or on neither, and gives the version that it made. */
async function make({ sql, plain: steps = [sql] }: Move, query: Session["query"]): Promise<string | undefined> {
  const answer = await query(sql).catch((error: Error & { code: string }) => error);
  if (!(answer instanceof Error)) {
    for (const step of steps) await plain.run(step);
    return String(answer.snapshotId);
  }
  expect(answer).toMatchObject({ code: "INVALID_ARGUMENT" });
  if (!ownRefusals.some((refusal) => refusal.test(answer.message))) {
    await plain.run("BEGIN");
    const tried = plain.run(steps.join(";\n")).finally(() => plain.run("ROLLBACK"));
    await expect(tried, `Only the lake refuses: ${answer.message}`).rejects.toThrow();
  }
  return undefined;
}

const cases = seeds.flatMap((seed) => [1, 6].map((together) => ({ seed, together })));

test.each(cases)(
  "table $seed is as plain DuckDB's, now and in the past, with $together moves to a commit",
  async ({ seed, together }) => {
    await using session = await lake.admin.session();
    const inSession = async (sql: string) => (await session.query(sql)).rows;
    const underSavepoint: Session["query"] = async (sql) => {
      await session.query("SAVEPOINT move");
      return session.query(sql).catch((error) => session.query("ROLLBACK TO move").then(() => Promise.reject(error)));
    };
    const moves = createMoves(chanceOf(seed + (together - 1) * 1e6));
    const history = new Map<string, string[]>();
    const log: string[] = [];
    let table = `lab.t${seed}_${together}`;
    let state: Awaited<ReturnType<typeof stateOf>> | undefined;
    try {
      while (log.length < movesPerTable) {
        if (together > 1) await session.query("BEGIN");
        let version: string | undefined;
        for (let made = 0; made < together; made++) {
          const columns = state?.columns.map(([name = "", type = ""]) => ({ name, type: parseType(type) }));
          const move = columns ? moves.next(table, columns) : moves.create(table);
          log.push(move.sql);
          version = await make(move, together > 1 ? underSavepoint : session.query);
          if (!version) continue;
          table = move.renamedTo ?? table;
          state = await stateOf(inPlain, table);
          expect(await stateOf(inSession, table)).toEqual(state);
        }
        if (together > 1) {
          log.push("COMMIT");
          version = String((await session.query("COMMIT")).snapshotId);
          if (state) expect(await stateOf(inLake, table)).toEqual(state);
        }
        if (version && state) history.set(version, state.rows);
      }
      expect(failuresOf(await runPass(lake.admin, table))).toEqual([]);
      expect(await stateOf(inLake, table)).toEqual(state);
      for (const [version, rows] of history)
        expect(await rowsOf(inLake, `${table} AT (VERSION => ${version})`)).toEqual(rows);
    } catch (error) {
      if (error instanceof Error) error.message += `\n\nAfter:\n${log.join(";\n")}`;
      throw error;
    }
    expect(await lake.admin.query(`INSERT INTO lab.neighbour VALUES (${seed})`)).toMatchObject({ rowsAffected: 1 });
  },
);
