/** Sources, the three ways in, and what becomes of a drop. */
import { mkdir, readFile, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient } from "@lakehouse/client";
import { PrincipalKind } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { WriteMode } from "@lakehouse/proto/lakehouse/v1/imports_pb";
import { type Load, LoadState } from "@lakehouse/proto/lakehouse/v1/loads_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { SourceSchema } from "@lakehouse/proto/lakehouse/v1/sources_pb";
import { oneValueParquet } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { keepingTheRest, succeeded } from "./harness/erasure.ts";
import { type Lake, startLake } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { askPostgres } from "./harness/postgres.ts";
import { failuresOf, runPass } from "./harness/upkeep.ts";

const project = "lake";
let lake: Lake;

beforeAll(async () => {
  const names = ["LANDING_POLL", "LANDING_QUIET", "TIDY"];
  lake = await startLake({ environment: Object.fromEntries(names.map((name) => [`LAKEHOUSE_${name}_SECONDS`, "1"])) });
  for (const schema of ["raw", "curated"]) await lake.admin.query(`CREATE SCHEMA ${schema}`);
});
afterAll(() => lake.stop());

type Definition = Omit<MessageInitShape<typeof SourceSchema>, "$typeName">;

const define = (name: string, source: Definition = {}, as = lake.admin) =>
  as.sources.setSource({ project, name, source: { schema: "raw", table: name, ...source } });
const send = async (source: string, content: string, header = {}, as = lake.admin) =>
  (await as.loads.uploadDrop({ project, source, fileName: "a.csv", ...header }, Buffer.from(content))).load as Load;
const rows = async (sql: string) => (await lake.admin.query(sql)).rows;
const loadsOf = async (source: string) => (await lake.admin.loads.listLoads({ project, source })).loads.toReversed();
const statesOf = async (source: string) => (await loadsOf(source)).map(({ state }) => state);
const grant = (privilege: Privilege, grantee: string, table = "") =>
  lake.admin.projects.createGrant({ project, privilege, schema: "raw", table, grantee });
const stored = (key: string) => join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), key);
const events = async (source: string) => {
  const text = "SELECT type FROM catalog.events WHERE data->>'source' = $1 ORDER BY position";
  return (await askPostgres<{ type: string }>(lake.controlUrl, text, [source])).map(({ type }) =>
    type.split(".").at(-1),
  );
};
const because = (reason: string, message = "") => ({ reason, message: expect.stringContaining(message) });

async function copyIn(key: string, content: string): Promise<void> {
  await mkdir(dirname(stored(key)), { recursive: true });
  await writeFile(stored(key), content);
}

describe("the ways in", () => {
  test("a source names its files' encoding and their row of descriptions", async () => {
    await define("cities", { read: { encoding: "windows-1254", skipAfterHeader: 1 } });
    const content = Buffer.from("city,n\nname,count\nI\xf0d\xfdr,1\n", "latin1");
    await lake.admin.loads.uploadDrop({ project, source: "cities", fileName: "a.csv" }, content);
    expect(await rows("SELECT city, n FROM raw.cities")).toEqual([["Iğdır", "1"]]);
  });

  test("an imported geometry keeps its measure", async () => {
    const point = Buffer.concat([Buffer.from("01d1070000", "hex"), Buffer.from(Float64Array.of(1, 2, 3).buffer)]);
    const file = oneValueParquet({ type: "BYTE_ARRAY", value: point, meaning: "geometry" });
    await lake.admin.imports.importFile({ schema: "curated", table: "points" }, file);
    expect(await rows("SELECT v::VARCHAR FROM curated.points")).toEqual([["POINT M (1 2 3)"]]);
  });

  test("an upload is kept byte for byte, and each raw row leads back to it", async () => {
    await define("uploads");
    const content = "\ufeffOrder ID;Price\r\n1;2,5\r\n";
    const load = await send("uploads", content, { fileName: "../../orders.csv" });
    expect(load).toMatchObject({ state: LoadState.LOADED, rowCount: 1n, sender: "admin@localhost" });
    expect(load.path).toMatch(/^landing\/uploads\/\d{4}\/\d\d\/\d\d\/[^/]+\/orders.csv$/);
    expect(await readFile(stored(load.path), "utf8")).toBe(content);
    expect(
      await rows(
        `SELECT order_id, price, _load_id, _loaded_ts <= now() FROM raw.uploads AT (VERSION => ${load.snapshotId})`,
      ),
    ).toEqual([["1", 2.5, load.id, true]]);
    expect((await lake.cli(["load", "original", load.id])).stdout).toContain("Order ID;Price\r\n1;2,5\r\n");
  });

  test("pushed rows keep every digit, whatever the source's files are", async () => {
    await define("pushed", { read: { format: "csv", delimiter: ";" } });
    for (const body of ['[{"id": 9007199254740993}]', '{"id": 1}\n{"id": 2, "late": "x"}\n']) {
      const headers = { Authorization: `Bearer ${lake.adminToken}` };
      const response = await fetch(`${lake.url}/v1/projects/lake/sources/pushed/rows`, {
        method: "POST",
        headers,
        body,
      });
      expect(await response.json()).toMatchObject({ load: { state: "LOAD_STATE_LOADED" } });
    }
    expect(await rows("SELECT id, late FROM raw.pushed ORDER BY id")).toEqual([
      ["1", null],
      ["2", "x"],
      ["9007199254740993", null],
    ]);
  });

  test("the sensor loads a copy, and new content under its name as a new drop", async () => {
    await define("copied", { patterns: ["*.csv"] });
    await copyIn("landing/copied/2030/01/31/b.csv.part", "n\n9\n");
    await copyIn("landing/copied/2030/01/31/a.csv", "n\n1\n");
    await expect.poll(() => statesOf("copied")).toEqual([LoadState.LOADED]);
    await copyIn("landing/copied/2030/01/31/a.csv", "n\n2\n");
    await copyIn("landing/copied/2030/01/31/notes.txt", "n\n3\n");
    await expect.poll(() => statesOf("copied")).toEqual([LoadState.LOADED, LoadState.LOADED, LoadState.REFUSED]);
    expect(await rows("SELECT n FROM raw.copied ORDER BY n")).toEqual([["1"], ["2"]]);
  });

  test("an import into raw needs no source, and is traced too", async () => {
    const header = { schema: "raw", table: "imported", fileName: "i.csv", idempotencyKey: "once" };
    const { statementId: id } = await lake.admin.imports.importFile(header, Buffer.from("n\n1\n"));
    await lake.admin.imports.importFile(header, Buffer.from("n\n1\n"));
    expect(await rows("SELECT _load_id FROM raw.imported")).toEqual([[id]]);
    const loads = (await loadsOf("")).filter(({ table }) => table === "raw.imported");
    expect(loads).toMatchObject([{ id, state: LoadState.LOADED, fileName: "i.csv" }, { state: LoadState.DUPLICATE }]);
    expect(String(await buffer((await lake.admin.loads.downloadOriginal({ project, id })).data))).toBe("n\n1\n");
  });

  test("a dry run runs the checks, and keeps nothing", async () => {
    await define("previewed", { checks: [{ kind: "range", columns: ["n"], max: "1", warn: true }] });
    const { rowCount, notes } = await send("previewed", "n\n1\n2\n", { dryRun: true });
    expect([rowCount, notes]).toEqual([2n, expect.arrayContaining([expect.stringMatching(/^Warning: 1 row fails/)])]);
    expect([await loadsOf("previewed"), await objectsOf(lake.storage).list("landing/previewed")]).toEqual([[], []]);
  });
});

describe("once", () => {
  test("a key gives the first load again, and the same content is a duplicate, even when sent at once", async () => {
    await define("twice");
    const keyed = await Promise.all([1, 2, 3].map(() => send("twice", "n\n1\n", { idempotencyKey: "k" })));
    expect(new Set(keyed.map(({ id }) => id)).size).toBe(1);
    await expect(send("twice", "n\n2\n", { idempotencyKey: "k" })).rejects.toMatchObject(
      because("IDEMPOTENCY_KEY_REUSED"),
    );
    await Promise.all([1, 2, 3].map(() => send("twice", "n\n3\n")));
    const [, second, ...copies] = await loadsOf("twice");
    expect(copies).toMatchObject([1, 2].map(() => ({ state: LoadState.DUPLICATE, duplicateOf: second?.id })));
    expect(await rows("SELECT n FROM raw.twice ORDER BY n")).toEqual([["1"], ["3"]]);
    expect(await objectsOf(lake.storage).list("landing/twice")).toHaveLength(4);
  });

  test("a load that committed unrecorded isn't repeated, though its source has another principal by then", async () => {
    await define("crashed");
    const { id, snapshotId } = await send("crashed", "n\n1\n");
    await lake.admin.identity.createPrincipal({ name: "robot", kind: PrincipalKind.SERVICE_ACCOUNT });
    await grant(Privilege.WRITE, "robot");
    await define("crashed", { principal: "robot" });
    await askPostgres(
      lake.controlUrl,
      "UPDATE ingest.loads SET state = 'landed', snapshot_id = 0, due_at = now() WHERE id = $1",
      [id],
    );
    await expect.poll(() => loadsOf("crashed")).toMatchObject([{ state: LoadState.LOADED, snapshotId }]);
    expect(await rows("SELECT n FROM raw.crashed")).toEqual([["1"]]);
  });

  test("a file is a duplicate only while its rows are there", async () => {
    const [a, b] = ["word,n\na,1\n", "word,n\nb,2\n"];
    const sent = async (source: string, content: string) => (await send(source, content)).state;
    const { LOADED, DUPLICATE } = LoadState;
    await define("dropped");
    await send("dropped", a);
    await lake.admin.query("DROP TABLE raw.dropped");
    expect([await sent("dropped", b), await sent("dropped", a), await sent("dropped", a)]).toEqual([
      LOADED,
      LOADED,
      DUPLICATE,
    ]);

    await define("latest", { schema: "curated", mode: WriteMode.REPLACE });
    for (const content of [a, b, a]) expect(await sent("latest", content)).toBe(LOADED);
    expect(await sent("latest", a)).toBe(DUPLICATE);

    await define("emptied", { schema: "curated" });
    const { snapshotId } = await send("emptied", a);
    await lake.admin.query("TRUNCATE curated.emptied");
    await send("emptied", b);
    await lake.admin.query(`RESTORE TABLE curated.emptied TO VERSION ${snapshotId}`);
    expect([await sent("emptied", a), await sent("emptied", b)]).toEqual([DUPLICATE, LOADED]);
    await lake.admin.query("TRUNCATE curated.emptied");
    expect([await sent("emptied", b), await sent("emptied", a)]).toEqual([LOADED, LOADED]);
  });

  describe("a file that is sent again", () => {
    const [a, b] = ["word,n\na,1\nb,1\n", "word,n\nb,2\n"];
    const { LOADED, DUPLICATE } = LoadState;
    const sent = async (source: string, content: string) => (await send(source, content)).state;
    async function loadFirst(source: string, definition: Definition = {}): Promise<Load> {
      await define(source, { schema: "curated", ...definition });
      return send(source, a);
    }

    test("doesn't undo an erasure, after a later update or when no row is left", async () => {
      await loadFirst("merged", { mode: WriteMode.MERGE, keys: ["word"] });
      await loadFirst("wiped");
      const tables = [
        { schema: "curated", table: "merged", where: "word = 'a'" },
        { schema: "curated", table: "wiped", where: "true" },
      ];
      await succeeded(lake, await lake.admin.erasures.createErasure({ project, tables, ...keepingTheRest }));
      expect(await sent("merged", b)).toBe(LOADED);
      // The log of versions forgets other changes after a month.
      const age = "UPDATE catalog.table_versions SET time = time - interval '40 days' WHERE table_name = 'merged'";
      await askPostgres(lake.controlUrl, age);
      expect(failuresOf(await runPass(lake.admin))).toEqual([]);
      expect(await sent("merged", a)).toBe(DUPLICATE);
      expect(await sent("wiped", a)).toBe(DUPLICATE);
    });

    test("is a duplicate after the table is built from itself, directly or through another", async () => {
      await loadFirst("rebuilt");
      await rows("CREATE OR REPLACE TABLE curated.rebuilt AS FROM curated.rebuilt");
      expect(await sent("rebuilt", a)).toBe(DUPLICATE);
      await rows("CREATE TABLE curated.aside AS FROM curated.rebuilt");
      await rows("DROP TABLE curated.rebuilt");
      await rows("ALTER TABLE curated.aside RENAME TO rebuilt");
      expect(await sent("rebuilt", a)).toBe(DUPLICATE);
      await rows("CREATE OR REPLACE TABLE curated.rebuilt AS SELECT 'c' AS word, 3::BIGINT AS n");
      expect(await sent("rebuilt", a)).toBe(LOADED);
    });

    test("is a duplicate after an UNDROP whose record has expired", async () => {
      await loadFirst("undropped");
      await rows("DROP TABLE curated.undropped");
      await rows("UNDROP TABLE curated.undropped");
      await askPostgres(
        lake.controlUrl,
        "SET lakehouse.expiring = 'on'; DELETE FROM catalog.audit_records WHERE sql = 'UNDROP TABLE curated.undropped'",
      );
      expect(await sent("undropped", a)).toBe(DUPLICATE);
    });

    test("is a duplicate of an older twin that a restore has left", async () => {
      const first = await loadFirst("twins");
      await lake.admin.loads.retryLoad({ project, id: (await send("twins", a)).id });
      await expect.poll(() => statesOf("twins")).toEqual([LOADED, LOADED]);
      await rows(`RESTORE TABLE curated.twins TO VERSION ${first.snapshotId}`);
      expect(await sent("twins", a)).toBe(DUPLICATE);
    });

    test("loads once conditions have deleted every row, and not before", async () => {
      await loadFirst("thinned");
      await rows("DELETE FROM curated.thinned WHERE word = 'a'");
      expect(await sent("thinned", a)).toBe(DUPLICATE);
      await rows("DELETE FROM curated.thinned WHERE true");
      expect([await sent("thinned", b), await sent("thinned", a)]).toEqual([LOADED, LOADED]);
    });
  });

  test("a source that stays silent is overdue", async () => {
    await define("silent", { expectEverySeconds: 1 });
    await expect.poll(() => events("silent")).toEqual(["overdue"]);
    await send("silent", "n\n1\n");
    await expect.poll(async () => (await events("silent")).sort()).toEqual(["landed", "loaded", "overdue", "overdue"]);
  });
});

describe("the gate", () => {
  test("a drop that fails its checks changes nothing, gets a report, and loads once the source is mended", async () => {
    await define("checked", {
      checks: [
        { kind: "not_null", columns: ["id"] },
        { kind: "unique", columns: ["ID"] },
        { kind: "accepted_values", columns: ["status"], values: ["new", "paid"] },
        { kind: "range", columns: ["amount"], min: "0.5" },
        { kind: "predicate", predicate: "amount < 100 -- no big ones" },
        { kind: "row_count", min: "9" },
      ],
    });
    const content = "Orders\n\nID,Status,Amount\n1,new,5\n\n1,lost,0\n,paid,100\n";
    await expect(send("checked", content)).rejects.toMatchObject(
      because("FILE_REFUSED", 'Line 6, column "status": "lost"'),
    );
    const [{ id, findings, path }] = (await loadsOf("checked")) as [Load];
    expect(findings.map(({ line, column, value }) => [line, column, value])).toEqual([
      [7, "id", undefined],
      [4, "id", "1"],
      [6, "id", "1"],
      [6, "status", "lost"],
      [6, "amount", "0"],
      [7, "", undefined],
      [0, "", undefined],
    ]);
    await expect(rows("FROM raw.checked")).rejects.toMatchObject(because("TABLE_NOT_FOUND"));
    expect(await readFile(stored(path), "utf8")).toBe(content);
    expect((await lake.cli(["load", "show", id])).stdout).toContain("status is one of new, paid");

    await define("checked");
    expect((await lake.cli(["load", "retry", id])).stderr).toContain("Loaded 3 rows into raw.checked");
    await expect.poll(() => events("checked")).toEqual(["landed", "refused", "loaded"]);
  });

  test.each(["(SELECT 1) = 1", "getvariable('staged_file') = ''", "true) FROM read_csv('x') WHERE (true"])(
    "the predicate %s is refused",
    async (predicate) => {
      const refusal = await define("sly", { checks: [{ kind: "predicate", predicate }] }).catch((error) => error);
      expect(["STATEMENT_NOT_ALLOWED", "SYNTAX_ERROR"]).toContain(refusal.reason);
    },
  );

  test("a file that matches none of its source's patterns is refused, and so is a read option that loads would refuse", async () => {
    await define("named", { patterns: ["orders_*.csv"] });
    await expect(send("named", "word,n\na,1\n")).rejects.toMatchObject(because("FILE_REFUSED", "orders_*.csv"));
    expect(await loadsOf("named")).toEqual([]);
    expect(await send("named", "word,n\na,1\n", { fileName: "in/orders_1.csv" })).toMatchObject({
      state: LoadState.LOADED,
    });
    await expect(define("named", { read: { dateFormat: "DD/MM/YYYY" } })).rejects.toThrow("dateFormat");
    await expect(define("named", { read: { encoding: "latin-99" } })).rejects.toThrow("no encoding");
    await expect(define("named", { columns: [{ name: "n", type: "NUMBR" }] })).rejects.toThrow("no type");
  });

  test.each([
    ["types", { columns: [{ name: "n", type: "INTEGER" }] }, "a,many"],
    [
      "checks",
      {
        checks: [
          { kind: "range", columns: ["n"], min: "0" },
          { kind: "predicate", predicate: "n > -5" },
        ],
      },
      "a,-9",
    ],
    ["widths", {}, "a,1,2"],
  ])("a report counts every row that fails its %s", async (name, definition, bad) => {
    await define(`bad_${name}`, definition);
    const content = `word,n\n${"a,1\n".repeat(300)}${`${bad}\na,1\n`.repeat(100)}`;
    await expect(send(`bad_${name}`, content)).rejects.toThrow("In all, 100 rows");
    const [load] = await loadsOf(`bad_${name}`);
    expect(load?.badRowCount).toBe(100n);
    expect(load?.findings.slice(0, 3).map(({ line }) => line)).toEqual([302, 304, 306]);
  });

  test("new columns and wider types are taken unless the source refuses change; other changes never are", async () => {
    const columns = [{ name: "zip", type: "VARCHAR" }];
    await define("changing", { columns });
    await send("changing", "zip,n\n501,1\n");
    await expect(send("changing", "n\n2\n")).rejects.toMatchObject(because("FILE_REFUSED", 'no column "zip"'));
    await expect(send("changing", "zip,n\n1,many\n")).rejects.toMatchObject(because("FILE_REFUSED", '"many"'));
    await send("changing", "zip,n,note\n1,99999999999999999999,x\n");
    expect(await rows("SELECT zip, n, note FROM raw.changing ORDER BY n")).toEqual([
      ["501", "1", null],
      ["1", "99999999999999999999", "x"],
    ]);
    await define("changing", { columns, schemaChange: "refuse" });
    await expect(send("changing", "zip,n,note,more\n1,1,x,y\n")).rejects.toMatchObject(
      because("FILE_REFUSED", '"more": It is new'),
    );
    expect((await send("changing", "zip,n,note\n1,1,x\n")).state).toBe(LoadState.LOADED);
  });

  test("a later layer takes a merge, and the replacement of one partition, each as one commit", async () => {
    const table = { schema: "curated", table: "days" };
    await define("days", { ...table, mode: WriteMode.REPLACE_PARTITION, keys: ["day"] });
    await define("fixes", { ...table, mode: WriteMode.MERGE, keys: ["id"] });
    await send("days", "day,id,n\n2030-01-01,1,1\n2030-01-01,2,1\n");
    const before = await send("days", "day,id,n\n2030-01-02,3,1\n");
    const after = await send("days", "day,id,n\n2030-01-01,4,1\n");
    expect([after.snapshotId - before.snapshotId, after.rowCount]).toEqual([1n, 1n]);
    await expect(send("days", "day,id,n\n2030-01-01,5,1\n2030-01-02,6,1\n")).rejects.toThrow("2 partitions");
    await send("fixes", "id,n\n3,7\n");
    expect(await rows("SELECT id, n FROM curated.days ORDER BY id")).toEqual([
      ["3", "7"],
      ["4", "1"],
    ]);
  });
});

describe("who may", () => {
  test("a source uses nobody else's grants, and its loads are hidden from strangers", async () => {
    await define("private");
    const { id } = await send("private", "Big N\n1\n");
    const { client: eve } = await lake.user("eve@example.com");
    await expect(send("private", "n\n2\n", {}, eve)).rejects.toMatchObject(because("NOT_FOUND"));
    await expect(eve.loads.getLoad({ project, id })).rejects.toMatchObject(because("NOT_FOUND"));
    expect([
      (await eve.loads.listLoads({ project })).loads,
      (await eve.sources.listSources({ project })).sources,
    ]).toEqual([[], []]);

    await grant(Privilege.READ, "eve@example.com", "private");
    expect((await eve.loads.getLoad({ project, id })).load).toMatchObject({ fileName: "a.csv", notes: [] });
    await expect(eve.loads.downloadOriginal({ project, id })).rejects.toMatchObject(because("PERMISSION_DENIED"));

    await grant(Privilege.WRITE, "eve@example.com");
    for (const attempt of [
      () => define("mine", { principal: "admin@localhost" }, eve),
      () => define("private", {}, eve),
      () => define("theirs", { principal: "eve@example.com" }),
      () => eve.loads.retractLoad({ project, id }),
      () => eve.query("DROP TABLE raw.private"),
    ])
      await expect(attempt()).rejects.toMatchObject(because("PERMISSION_DENIED"));
  });

  test("an administrator edits an engineer's source, but can't aim the engineer's grants elsewhere", async () => {
    const { client } = await lake.user("engineer@example.com");
    await grant(Privilege.WRITE, "engineer@example.com");
    const { source } = await define("theirs", {}, client);
    expect(source).toMatchObject({ manageable: true, sendable: true });
    const edit = (change: Definition) => define("theirs", { principal: source?.principal, ...change });
    expect((await edit({ patterns: ["*.csv"] })).source).toMatchObject({
      principal: "engineer@example.com",
      patterns: ["*.csv"],
    });
    await expect(edit({ table: "elsewhere" })).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  });

  test("a leaver's source stops, and goes on once it is handed over", async () => {
    const { client: leaver } = await lake.user("leaver@example.com");
    await lake.user("heir@example.com");
    await grant(Privilege.WRITE, "leaver@example.com");
    await define("left", {}, leaver);
    await lake.admin.identity.updatePrincipal({ name: "leaver@example.com", disabled: true });
    await expect(send("left", "n\n1\n")).rejects.toMatchObject(because("FAILED_PRECONDITION", "disabled"));
    await copyIn("landing/left/2030/01/31/a.csv", "n\n1\n");

    const { objects } = await lake.admin.identity.handOver({ name: "leaver@example.com", to: "heir@example.com" });
    expect(objects).toMatchObject([{ kind: "source", name: "left" }]);
    await expect.poll(() => statesOf("left")).toEqual([LoadState.LOADED]);
    expect(await rows("DESCRIBE HISTORY raw.left")).toEqual([expect.arrayContaining(["heir@example.com"])]);

    await lake.admin.identity.createGroup({ name: "team" });
    await lake.admin.identity.handOver({ name: "heir@example.com", to: "group:team" });
    expect((await send("left", "n,more\n2,x\n")).state).toBe(LoadState.LOADED);
  });

  test("the owner retracts one load, on the record, and its content can then be sent again", async () => {
    await define("wrong");
    await send("wrong", "n\n1\n");
    const { id } = await send("wrong", "n\n2\n");
    expect((await lake.cli(["load", "retract", id])).code).toBe(0);
    expect(await rows("SELECT n FROM raw.wrong")).toEqual([["1"]]);
    const audited =
      "SELECT details FROM catalog.audit_records WHERE action = 'lakehouse.statement.retract' AND details->>'loadId' = $1";
    expect(await askPostgres(lake.controlUrl, audited, [id])).toHaveLength(1);
    await send("wrong", "n\n2\n");
    expect(await statesOf("wrong")).toEqual([LoadState.LOADED, LoadState.RETRACTED, LoadState.LOADED]);
  });
});

describe("file areas", () => {
  const put = (path: string, content: string, as = lake.admin) =>
    as.files.putFile({ project, path }, Buffer.from(content));
  const get = async (path: string, as = lake.admin) =>
    String(await buffer((await as.files.getFile({ project, path })).data));

  test("a report can't be replaced, and a sandbox is its owner's alone", async () => {
    const { client: sam, token } = await lake.user("sam@example.com");
    const report = "reports/sales/2030-01-31/a b.csv";
    const results = await Promise.allSettled([put(report, "1"), put(report, "2")]);
    const winner = String(results.findIndex(({ status }) => status === "fulfilled") + 1);
    expect(results).toContainEqual({
      status: "rejected",
      reason: expect.objectContaining({ reason: "ALREADY_EXISTS" }),
    });
    await put(report, winner);
    await expect(get(report, sam)).rejects.toMatchObject(because("PERMISSION_DENIED"));
    expect((await sam.files.listFiles({ project })).files).toEqual([]);
    for (const who of ["sam@example.com", "admin@localhost"]) await lake.cli(["grant", "read-reports", who]);
    expect(await get(report, sam)).toBe(winner);
    await expect(put("reports/sales/2030-02-01/a", "1", sam)).rejects.toMatchObject(because("PERMISSION_DENIED"));

    const own = "sandbox/sam@example.com/notes/a.txt";
    await writeFile(join(lake.folder, "a.txt"), "new");
    await put(own, "old", sam);
    await lake.cli(["file", "put", "a.txt", own], { token });
    expect((await lake.cli(["file", "get", own], { token })).stdout).toBe("new");
    await expect(get(own)).rejects.toMatchObject(because("PERMISSION_DENIED"));
    const listed = async (as = lake.admin, prefix = "") =>
      (await as.files.listFiles({ project, prefix })).files.map(({ path }) => path);
    expect([await listed(sam), await listed(), await listed(lake.admin, "sandbox/sam")]).toEqual([
      [report, own],
      [report],
      [],
    ]);
    const { secret } = await sam.identity.createToken({ readOnly: true });
    await expect(put(own, "x", createClient({ url: lake.url, token: secret }))).rejects.toThrow("read-only");
  });

  test.each([
    "sandbox/admin@localhost/../../_tables/x",
    "sandbox/admin@localhost/..\\x",
    "/reports/a/2030-01-31/x",
    "reports/a/2030-02-31/x",
    "landing/uploads/x",
    "archive/reports/a/2030-01-31/x",
  ])("%s is in no area", async (path) => {
    await expect(put(path, "x")).rejects.toMatchObject(because("INVALID_NAME"));
    await expect(get(path)).rejects.toMatchObject(because("INVALID_NAME"));
  });

  test("old drops and reports move to the archive, and old sandbox files expire", async () => {
    await define("aged");
    const { id, path } = await send("aged", "n\n1\n");
    await expect(send("aged", "n\nx\n")).rejects.toMatchObject(because("FILE_REFUSED"));
    const [report, expired, fresh] = [
      "reports/old/2001-01-01/a",
      "sandbox/admin@localhost/old",
      "sandbox/admin@localhost/new",
    ];
    for (const key of [report, expired, fresh]) await put(key, "kept");
    for (const key of [report, expired]) await utimes(stored(key), 1e9, 1e9);
    await askPostgres(lake.controlUrl, "UPDATE ingest.loads SET landed_at = '2001-01-01' WHERE source = 'aged'");

    await expect.poll(async () => (await loadsOf("aged"))[0]?.path).toBe(`archive/${path}`);
    const objects = objectsOf(lake.storage);
    await expect
      .poll(async () => [await objects.list("reports/old"), await objects.list("sandbox/admin")])
      .toEqual([[], [fresh]]);
    expect(await objects.list("archive/")).toEqual([`archive/${path}`, `archive/${report}`]);
    expect(await objects.list("landing/aged")).toEqual([(await loadsOf("aged"))[1]?.path]);
    expect([await get(report), (await lake.cli(["load", "original", id])).stdout]).toEqual(["kept", "n\n1\n"]);
    await expect(put(report, "other")).rejects.toMatchObject(because("ALREADY_EXISTS"));
  });
});

test("an import's declared sources protect it: copies get their masks, and other columns are blank", async () => {
  const { admin } = lake;
  const { client: ida } = await lake.user("ida@example.com");
  for (const sql of [
    "CREATE SCHEMA origin",
    "CREATE SCHEMA back",
    "CREATE TABLE origin.people AS SELECT 1 AS id, 'a@x' AS email",
  ])
    await admin.query(sql);
  await lake.cli(["grant", "write", "back", "ida@example.com"]);
  const file = Buffer.from("id,mail,score\n1,a@x,5\n");
  const header = { project, schema: "back", table: "scores", fileName: "a.csv", sources: ["origin.people"] };
  await expect(ida.imports.importFile(header, file)).rejects.toMatchObject(because("TABLE_NOT_FOUND"));
  await expect(admin.imports.importFile({ ...header, copies: ["id=origin.people.none"] }, file)).rejects.toThrow(
    "none",
  );
  await admin.imports.importFile({ ...header, copies: ["id=origin.people.id", "mail=origin.people.email"] }, file);
  await lake.cli(["policy", "set", "origin.people", "--mask", "email=left(email, 1)"]);
  expect((await ida.query("SELECT id::INTEGER, mail, score FROM back.scores")).rows).toEqual([[1, "a", null]]);
});
