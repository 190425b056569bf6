/** Postgres's dialect, with a real Postgres as the oracle. */
import { readFileSync } from "node:fs";
import { allowedFunctions } from "@lakehouse/engine";
import { refusedNames, routineGroups } from "@lakehouse/sql/dialect";
import { createUnicodeDatabase, seededRandom } from "@lakehouse/testing";
import { afterAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { borrowLake } from "../harness/borrowed-lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import { openSession } from "../harness/postgres.ts";
import { comparedGroups, isRepeatable } from "./forms.ts";
import { generatedQuery, sampleTable } from "./generated.ts";
import { outcomeOf } from "./oracle.ts";
import { compare, type Trial, trialsOf } from "./trials.ts";

const seed = process.env.LAKEHOUSE_TEST_SEED ?? "1";
const lake = await borrowLake();
const sides = {
  ours: await connectPostgres(loginOf(lake, "admin@localhost", lake.adminToken)),
  theirs: await openSession(await createUnicodeDatabase()),
};
afterAll(() => Promise.all([sides.ours.end(), sides.theirs.end()]).then(() => lake.stop()));
const onBoth = (sql: string) => Promise.all(Object.values(sides).map((side) => side.query(sql)));
await onBoth("CREATE SCHEMA meaning; SET search_path = meaning; SET timezone = 'Europe/Paris'");

/** The limits that docs/postgres.md states, which the generated arguments can meet. */
const statedLimits =
  /regular expression can't have|pattern that|doesn't fit the format|format .* is not supported|to_char (can't give|takes)|whole days or a time|digits that (a float|are sure)|sure of|18 decimal places|16 decimal places|parts differ in sign/;

function isAcceptable({ verdict, isOrdinary, ours }: Trial): boolean {
  return verdict === "same" || (verdict === "refused" && (!isOrdinary || statedLimits.test(JSON.stringify(ours))));
}

describe.each(["UTC", "Europe/Paris"])("statements in %s", (zone) => {
  const lists: Record<string, string[]> = parse(readFileSync(new URL("statements.yaml", import.meta.url), "utf8"));
  const schema = zone === "UTC" ? "in_utc" : "in_paris";
  const groups = Object.entries(lists).filter(
    ([name]) => zone === "UTC" || ["tables", "dates and times", "json"].includes(name),
  );

  test.each(groups)("%s", async (_, statements) => {
    await onBoth(`CREATE SCHEMA IF NOT EXISTS ${schema}; SET search_path = ${schema}; SET timezone = '${zone}'`);
    for (const sql of statements) {
      const { verdict, ours, theirs } = await compare(sides, sql);
      if (verdict !== "same") expect.soft(ours, sql).toEqual(theirs);
      if ("code" in theirs) expect.soft(ours, sql).toMatchObject({ code: theirs.code });
    }
  });
});

test("a name that both dialects have is in the table of routines, or refused", async () => {
  const { rows } = await sides.theirs.query("SELECT DISTINCT proname::text AS name FROM pg_proc");
  const known = new Set(Object.values(routineGroups).flatMap((forms) => forms.map(({ name }) => name)));
  const shared = rows.map(({ name }) => name).filter((name) => allowedFunctions.has(name));
  expect(shared.length).toBeGreaterThan(100);
  expect(shared.filter((name) => !known.has(name) && !refusedNames.has(name))).toEqual([]);
  for (const name of refusedNames)
    expect(await outcomeOf(sides.ours, `SELECT "${name}"(1)`), name).toMatchObject({ code: "0A000" });
});

test.each(Object.keys(comparedGroups))("each form of %s", { timeout: 600_000 }, async (group) => {
  const trials: Trial[] = [];
  for (const form of routineGroups[group].filter(isRepeatable))
    trials.push(...(await Array.fromAsync(trialsOf(sides, form, seededRandom(seed + form.name + form.takes), 20))));
  expect(trials.filter((trial) => !isAcceptable(trial))).toEqual([]);
  expect(trials.filter(({ verdict, ours }) => verdict === "same" && "rows" in ours).length).toBeGreaterThan(
    trials.length / 2,
  );
});

test("generated expressions", { timeout: 600_000 }, async () => {
  for (const sql of sampleTable()) await onBoth(sql);
  const random = seededRandom(seed);
  const trials: Trial[] = [];
  while (trials.length < 150) {
    const sql = generatedQuery(random);
    if ("rows" in (await outcomeOf(sides.theirs, sql))) trials.push(await compare(sides, sql, false));
  }
  expect(trials.filter((trial) => !isAcceptable(trial))).toEqual([]);
  expect(trials.filter(({ verdict }) => verdict === "same").length).toBeGreaterThan(130);
});
