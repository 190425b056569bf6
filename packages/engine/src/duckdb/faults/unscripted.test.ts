/** The faults that no list of statements shows, on the bare engine. Each test names the cure that it makes needless. */
import { readFile } from "node:fs/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { engineSettings } from "../../settings.ts";
import { isDecimalWrittenRight } from "./binary-decimals.ts";
import { mendingFunctions } from "./variant-encoding.ts";

/** Gives two connections to one new DuckLake. */
async function openBare() {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  onTestFinished(() => instance.closeSync());
  const folder = temporaryFolder();
  const first = await instance.connect();
  await first.run(`LOAD '${engineSettings.LAKEHOUSE_EXTENSION_DIR.parse(undefined)}/ducklake.duckdb_extension';
    ATTACH 'ducklake:${folder}/catalog' AS lake (DATA_PATH '${folder}/data/', DATA_INLINING_ROW_LIMIT 0)`);
  const rows = async (sql: string) => (await first.runAndReadAll(sql)).getRowsJson();
  return { first, second: await instance.connect(), rows };
}

test("two upserts of one new key both commit, so writers take a lock and a fence", async () => {
  const { first, second, rows } = await openBare();
  const upsert = "BEGIN; MERGE INTO lake.t USING (SELECT 2 AS id) USING (id) WHEN NOT MATCHED THEN INSERT";
  await first.run(`CREATE TABLE lake.t AS SELECT 1 AS id; ${upsert}`);
  await second.run(`${upsert}; COMMIT`);
  await first.run("COMMIT");
  expect(await rows("FROM lake.t WHERE id = 2")).toEqual([[2], [2]]);
});

test("an overtaken DELETE shows too early in the past, so the ledger holds replaced delete files", async () => {
  const { first, second, rows } = await openBare();
  await first.run(`CREATE TABLE lake.t AS FROM range(3); DELETE FROM lake.t WHERE range = 0;
    BEGIN; DELETE FROM lake.t WHERE range = 1`);
  await second.run("CREATE TABLE lake.other AS SELECT 1");
  await first.run("COMMIT");
  // The row 1 went only with version 4.
  expect(await rows("FROM lake.t AT (VERSION => 3)")).toEqual([["2"]]);
});

test("a stream that fails late ends as if it were whole, so no result is streamed", async () => {
  const { first } = await openBare();
  const stream = await first.streamAndReadAll("SELECT if(range < 3000000, range, error('late')) FROM range(4000000)");
  expect(stream.currentRowCount).toBeLessThanOrEqual(3_000_000);
});

test("the library drops a byte-order mark from the start of a value, so exact-text.ts replaces its decoder", async () => {
  const { rows } = await openBare();
  expect(await rows("SELECT chr(65279) || 'a'")).toEqual([["a"]]);
});

test("a tree spells an infinite constant as no JSON does, so json.ts mends it", async () => {
  const { rows } = await openBare();
  expect(String(await rows("SELECT json_serialize_sql('SELECT 1e400')"))).toContain(":Infinity");
});

test("a VARIANT's encoding calls its keys sorted when they aren't, so variant-encoding.ts takes that back", async () => {
  const { rows } = await openBare();
  const encoded = "variant_to_parquet_variant({z: 1, a: 2}::VARIANT)::STRUCT(metadata BLOB, value BLOB)";
  const metadata = String(await rows(`SELECT hex((${encoded}).metadata)`));
  expect(metadata).toBe("11020001027A61");
  expect(mendingFunctions.__lakehouse_mend_metadata(Buffer.from(metadata, "hex")).toString("hex")).toBe(
    "01020001027a61",
  );
});

test("Postgres's binary format gets other digits for some decimals, so binary-decimals.ts leaves those to the gateway", async () => {
  const { first } = await openBare();
  const path = `${temporaryFolder()}/rows`;
  await first.run(
    `LOAD '${engineSettings.LAKEHOUSE_EXTENSION_DIR.parse(undefined)}/postgres_scanner.duckdb_extension'`,
  );
  const garbled: string[] = [];
  const avoided: string[] = [];
  for (const precision of [4, 9, 18, 38]) {
    for (let scale = 1; scale <= precision; scale++) {
      const type = `DECIMAL(${precision},${scale})`;
      const fraction = "9".repeat(scale);
      await first.run(`COPY (SELECT '0.${fraction}'::${type}) TO '${path}' (FORMAT postgres_binary)`);
      // Between the heads of the file, the row and the value, and the file's trailer, each two bytes hold four digits.
      const groups = new Uint16Array(Uint8Array.from((await readFile(path)).subarray(33, -2).swap16()).buffer);
      const digits = Array.from(groups, (group) => String(group).padStart(4, "0")).join("");
      if (digits.replace(/0+$/, "") !== fraction) garbled.push(type);
      if (!isDecimalWrittenRight(type)) avoided.push(type);
    }
  }
  expect(garbled).toContain("DECIMAL(18,17)");
  expect(avoided).toEqual(expect.arrayContaining(garbled));
});
