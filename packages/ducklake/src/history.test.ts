/** The ledger's own part of keeping history, without an engine. */
import { openDatabase } from "@lakehouse/database";
import { createDatabase } from "@lakehouse/testing";
import { afterAll, expect, test } from "vitest";
import { deleteFreedFiles } from "./freed-files.ts";
import { freeOrphans } from "./orphans.ts";
import { listPins, releasePin, renewPin, takePin } from "./pins.ts";
import { migrateLedger } from "./provision.ts";
import { followTableVersions } from "./table-versions.ts";

const ledger = openDatabase(await createDatabase());
await migrateLedger(ledger, undefined);
await ledger.query(`CREATE SCHEMA project_p;
  CREATE TABLE project_p.ducklake_data_file (path text);
  CREATE TABLE project_p.ducklake_delete_file (path text);
  CREATE TABLE project_p.ducklake_files_scheduled_for_deletion (path text, path_is_relative boolean)`);
afterAll(() => ledger.close());

const commit = (id: number, changes = "") =>
  ledger.query(
    "INSERT INTO ledger.commits (project, snapshot_id, schema_version, shape_id, changes) VALUES ('p', $1, 0, 0, $2)",
    [id, changes],
  );
await commit(0);

const queue = (path: string) =>
  ledger.query("INSERT INTO project_p.ducklake_files_scheduled_for_deletion VALUES ($1, true)", [path]);

async function deleted(graceMs = 0): Promise<string[]> {
  const keys: string[] = [];
  await deleteFreedFiles(ledger, "p", { delete: async (due) => void keys.push(...due) }, { graceMs });
  return keys;
}

test("a follower that finds commits pruned takes every table for changed", async () => {
  const versionsAt = followTableVersions(ledger);
  const [before] = (await versionsAt("p", 0, [7])).tables;
  await commit(2, "inserted_into_table:8");
  expect((await versionsAt("p", 2, [7])).tables).not.toEqual([before]);
});

test("a leased pin keeps the files that are freed after it, until it is released or lapses", async () => {
  await queue("s/t/earlier");
  expect(await deleted(60_000)).toEqual([]);
  const pin = await takePin(ledger, "p", { kind: "backup", name: "b", leaseMs: 60_000 });
  const lapsing = await takePin(ledger, "p", { kind: "backup", name: "c", leaseMs: 60_000 });
  await queue("s/t/later");
  await queue("../outside");
  expect(await deleted()).toEqual(["_tables/s/t/earlier"]);
  await releasePin(ledger, pin.id);
  expect(await deleted()).toEqual([]);
  expect([await renewPin(ledger, lapsing.id, 0), await renewPin(ledger, lapsing.id, 60_000)]).toEqual([true, false]);
  expect([await listPins(ledger, "p"), await deleted()]).toEqual([[], ["_tables/s/t/later"]]);
});

test("a sweep fences off the writers that could own its orphans, and spares what is committed after all", async () => {
  await ledger.query(`INSERT INTO ledger.fences (project, object, raised_at)
    VALUES ('p', 'old', now() - interval '1 hour'), ('p', 'new', now())`);
  async function* list() {
    for (const name of ["a", "b"])
      yield { key: `_tables/s/t/ducklake-${name}.parquet`, size: 1, modified: new Date(0) };
  }
  expect(await freeOrphans(ledger, "p", { list }, { ageMs: 3_600_000 })).toBe(2);
  expect(await ledger.query("SELECT object FROM ledger.fences")).toEqual([{ object: "new" }]);
  await ledger.query("INSERT INTO project_p.ducklake_data_file VALUES ('/spelt/otherwise/ducklake-a.parquet')");
  expect(await deleted()).toEqual(["_tables/s/t/ducklake-b.parquet"]);
});
