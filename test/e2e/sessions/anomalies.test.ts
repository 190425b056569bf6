/** The classic anomalies, at each isolation level, in Lakehouse and in a real Postgres. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createDatabase } from "@lakehouse/testing";
import type pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import { askPostgres } from "../harness/postgres.ts";

interface Case {
  name: string;
  postgres: string[];
  neverShown?: boolean;
  /** The one failure that there must be, wherever writes are allowed. */
  failsWith?: string;
  steps: { a?: string; b?: string; gives?: number[]; waits?: boolean }[];
}

const cases: Case[] = parse(readFileSync(new URL("anomalies.yaml", import.meta.url), "utf8"));
const levels = ["read committed", "repeatable read", "serializable"];
let lake: Lake;
let postgres: pg.ClientConfig;
let plays = 0;

beforeAll(async () => {
  lake = await borrowLake();
  postgres = { connectionString: await createDatabase() };
  await lake.admin.query("CREATE SCHEMA anomalies");
  await askPostgres(String(postgres.connectionString), "CREATE SCHEMA anomalies");
});
afterAll(() => lake.stop());

/** With no level, each statement commits by itself. */
async function play({ steps }: Case, server: pg.ClientConfig, level?: string) {
  const prefix = `anomalies.play${++plays}_`;
  await using a = await connectPostgres(server);
  await using b = await connectPostgres(server);
  for (const table of ["t", "u"].filter((name) => steps.some((step) => (step.a ?? step.b)?.includes(` ${name} `))))
    await a.query(`CREATE TABLE ${prefix}${table} AS SELECT * FROM (VALUES (1, 10), (2, 20)) v(id, value)`);

  const answers: Promise<{ asInAnomaly: boolean; code?: string }>[] = [];
  const queues = new Map<pg.Client, Promise<unknown>>();
  for (const step of steps) {
    const written = step.a ?? step.b ?? "";
    if (!level && /^(BEGIN|COMMIT|ROLLBACK)/.test(written)) continue;
    const text =
      written === "BEGIN"
        ? `BEGIN ISOLATION LEVEL ${level}`
        : written.replace(/\b(UPDATE|INTO|FROM|JOIN) ([tu])\b/g, `$1 ${prefix}$2`);
    const client = step.a ? a : b;
    const answer = Promise.resolve(queues.get(client))
      .then(() => client.query({ text, rowMode: "array" }))
      .then(
        ({ rows }) => ({ asInAnomaly: !step.gives || isDeepStrictEqual(rows.flat(), step.gives) }),
        ({ code }) => ({ asInAnomaly: false, code }),
      );
    queues.set(client, answer);
    answers.push(answer);
    await (step.waits ? Promise.race([answer, sleep(150)]) : answer);
  }
  const all = await Promise.all(answers);
  // What follows a failure in the same transaction is refused too.
  const failures = all.flatMap(({ code }) => (code && code !== "25P02" ? code : []));
  return { happened: all.every(({ asInAnomaly }) => asInAnomaly), failures };
}

test.for(cases)("$name is prevented wherever Postgres prevents it", async (anomaly) => {
  expect((await play(anomaly, postgres)).happened, "without transactions").toBe(!anomaly.neverShown);
  for (const level of levels) {
    const [theirs, ours] = await Promise.all([
      play(anomaly, postgres, level),
      play(anomaly, loginOf(lake, "admin@localhost", lake.adminToken), level),
    ]);
    expect(theirs.happened, `Postgres at ${level}`).toBe(anomaly.postgres.includes(level));
    if (!theirs.happened) expect(ours.happened, level).toBe(false);
    // Lakehouse refuses every write at SERIALIZABLE. At the other levels, only one side may lose, and it can try again.
    if (level === "serializable") expect(ours.failures.filter((code) => code !== "0A000")).toEqual([]);
    else if (anomaly.failsWith)
      expect([theirs.failures, ours.failures], level).toEqual([[anomaly.failsWith], [anomaly.failsWith]]);
    else expect([[], ["40001"]], level).toContainEqual(ours.failures);
  }
});
