/**
 * Builds the same chain of tables in two worlds that differ only in what is hidden from a reader, who must get the same
 * from both. LAKEHOUSE_TEST_CHAINS gives the number of chains, and LAKEHOUSE_TEST_SEED makes others.
 */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CopyChoice, MaskKind, Privilege } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, expect, test } from "vitest";
import { diceFor } from "../../differential/dice.ts";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";
import { objectsOf } from "../harness/objects.ts";
import { type Oracle, openOracle } from "../harness/oracle.ts";
import { download, recipientWith } from "../harness/recipient.ts";
import { protocols, type Session } from "../scenarios/protocols.ts";
import { makeChain, sourceStatements } from "./chains.ts";

const project = "lake";
const grantee = "chain-reader@example.com";
const chains = Number(process.env.LAKEHOUSE_TEST_CHAINS ?? 4);
let lake: Lake;
let oracle: Oracle;
let sessions: Session[];
const seen = { tables: 0, readable: 0, different: 0 };

beforeAll(async () => {
  [lake, oracle] = await Promise.all([borrowLake(), openOracle()]);
  const { token } = await lake.user(grantee);
  sessions = await Promise.all(Object.values(protocols).map((connect) => connect(lake, token)));
  await lake.admin.policies.setTagPolicy({ project, tag: "chained", mask: { kind: MaskKind.DIGEST } });
});
afterAll(async () => {
  oracle?.close();
  await Promise.all(sessions.map((session) => session.close?.()));
  await lake.stop();
});

/** In no order, and without digests, which show only what is equal. */
const shown = (rows: unknown[]) => rows.map((row) => JSON.stringify(row).replace(/[0-9a-f]{64}/g, "digest")).sort();

const orHeld = (answer: Promise<unknown[]>) =>
  answer.then(shown, (error) => (error.reason === "TABLE_HELD" ? "held" : Promise.reject(error)));

async function protect(schema: string) {
  const { policies } = lake.admin;
  const masks = [
    { column: "ssn", kind: MaskKind.EXPRESSION, expression: "left(ssn, 2)" },
    { column: "pay", kind: MaskKind.BLANK },
  ];
  await policies.setPolicy({ project, schema, table: "people", filter: "region <> 'us'", masks });
  await policies.setTag({ project, schema, table: "people", column: "email", tag: "chained" });
  const card = { column: "card", kind: MaskKind.BLANK };
  await policies.setPolicy({ project, schema, table: "orders", filter: "region IN ('eu', 'asia')", masks: [card] });
}

const rowsIn = async (files: string[]) =>
  files.length > 0 ? oracle.rows(`FROM read_parquet([${files.map((file) => `'${file}'`)}])`) : [];

async function shared(schema: string, table: string) {
  const { shares } = lake.admin;
  await shares.createShare({ project, name: schema });
  await shares.setSharedTable({ project, share: schema, schema, table });
  const { profile } = await shares.createRecipient({ project, share: schema, label: "partner" });
  return rowsIn(await download(await recipientWith(profile, schema).query(`${schema}.${table}`), lake.folder));
}

async function published(schema: string, table: string) {
  const { job } = await lake.admin.delta.publishDelta({ project, schema, table, copy: CopyChoice.GOVERNED });
  const { error } = await lake.admin.waitForJob(String(job?.id));
  if (error) throw error;
  const objects = objectsOf(lake.storage);
  const files = await Array.fromAsync(await objects.list(`${schema}/${table}/part-`), async (key) => {
    const path = join(lake.folder, key.replaceAll("/", "-"));
    await writeFile(path, await objects.get(key));
    return path;
  });
  return rowsIn(files);
}

test.each(Array.from({ length: chains }, (_, index) => index))("chain %i", async (index) => {
  const dice = diceFor(`chain ${index}`);
  const links = makeChain(dice, 5);
  const protectAt = dice.below(links.length + 1);
  const schemas = [`chain${index}_a`, `chain${index}_b`];
  for (const [world, schema] of schemas.entries()) {
    const run = async (statements: string[]) => {
      for (const sql of statements)
        await lake.admin
          .query(sql.replaceAll("$.", `${schema}.`))
          .catch((error) => Promise.reject(new Error(`${sql}: ${error.message}`)));
    };
    await run([`CREATE SCHEMA ${schema}`, ...sourceStatements(world)]);
    await run(links.slice(0, protectAt).flatMap(({ statements }) => statements));
    await protect(schema);
    await run(links.slice(protectAt).flatMap(({ statements }) => statements));
    await lake.admin.projects.createGrant({ project, schema, privilege: Privilege.READ, grantee });
  }

  const story = links.flatMap(({ statements }) => statements).join(";\n");
  // In turn, since a session runs one statement at a time.
  const inBoth = (read: (schema: string) => Promise<unknown[]>) =>
    Array.fromAsync(schemas, (schema) => orHeld(read(schema)));
  let last = { table: "", rows: [] as unknown };
  for (const { table } of links) {
    const read = (session: Session) => inBoth(async (schema) => (await session.query(`FROM ${schema}.${table}`)).rows);
    const answers = await Promise.all(sessions.map(read));
    for (const [first, second] of answers) expect(second, `${table} of\n${story}`).toEqual(first);
    expect(JSON.stringify(answers), `${table} of\n${story}`).not.toContain("SECRET");

    const rows = answers[0]?.[0];
    const [whole, other] = await read(lake.admin);
    if (rows !== "held" || !last.table) last = { table, rows };
    seen.tables++;
    seen.readable += Number(rows !== "held" && !!rows?.length);
    seen.different += Number(String(whole) !== String(other));
  }
  for (const outside of [shared, published])
    expect(await inBoth((schema) => outside(schema, last.table)), story).toEqual([last.rows, last.rows]);
  for (const schema of schemas) await lake.admin.query(`DROP SCHEMA ${schema} CASCADE`);
});

test("most of those tables differ between the worlds, and many can be read", () => {
  expect(seen.different / seen.tables).toBeGreaterThan(0.8);
  expect(seen.readable / seen.tables).toBeGreaterThan(0.3);
});
