/** What the console asks for besides statements: descriptions of tables, and saved queries. */
import { createClient } from "@lakehouse/client";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { TableKind } from "@lakehouse/proto/lakehouse/v1/tables_pb";
import { afterAll, describe, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";

const lake = await borrowLake();
afterAll(() => lake.stop());
const { admin } = lake;
const { client: ana } = await lake.user("ana@example.com");
const project = "lake";
const shop = { project, schema: "shop" };

for (const sql of [
  "CREATE SCHEMA shop",
  "CREATE SCHEMA hidden",
  "CREATE TABLE hidden.rates AS SELECT 2 AS rate",
  "CREATE TABLE shop.orders AS SELECT range::INT AS id, range::INT % 2 AS region FROM range(10)",
  "INSERT INTO shop.orders SELECT range, 0 FROM range(10, 21)",
  "DELETE FROM shop.orders WHERE id = 3",
  "ALTER TABLE shop.orders SET PARTITIONED BY (region)",
  "CREATE TABLE shop.totals AS SELECT count(*) * any_value(rate) AS total FROM shop.orders, hidden.rates",
  "CREATE VIEW shop.latest AS SELECT total FROM shop.totals",
])
  await admin.query(sql);
await admin.projects.createGrant({ ...shop, privilege: Privilege.WRITE, grantee: "ana@example.com" });
const masks = [{ column: "id", kind: MaskKind.DIGEST }];
await admin.policies.setPolicy({ ...shop, table: "orders", filter: "region = 1", masks });
await admin.releases.createRelease({ ...shop, table: "totals" });

describe("tables", () => {
  test("are listed as each caller gets them", async () => {
    const { tables } = await admin.tables.listTables({ project });
    expect(tables.map(({ name }) => name)).toEqual(["rates", "latest", "orders", "totals"]);
    expect(tables[2]).toMatchObject({ owned: true, writable: true, partitioning: [{ column: "region" }] });
    expect((await ana.tables.listTables({ project })).tables).toMatchObject([
      { name: "latest", kind: TableKind.VIEW, writable: false, alterable: true },
      {
        ...{ name: "orders", owned: false, writable: false, alterable: false, filtered: true, partitioning: [] },
        columns: [{ name: "id", type: "VARCHAR", masked: true }, { masked: false }],
      },
      { name: "totals", kind: TableKind.TABLE, writable: true },
    ]);
  });

  test("have sizes, except for those whom a policy restricts", async () => {
    expect((await admin.tables.listTableSizes(shop)).sizes.map(({ rowCount }) => rowCount)).toEqual([20n, 1n]);
    const [orders, totals] = (await ana.tables.listTableSizes(shop)).sizes;
    expect([orders?.rowCount, orders?.sizeBytes, totals?.rowCount]).toEqual([undefined, undefined, 1n]);
    const reason = "SCHEMA_NOT_FOUND";
    await expect(ana.tables.listTableSizes({ project, schema: "hidden" })).rejects.toMatchObject({ reason });
  });

  test("have a lineage that names only what the caller may read", async () => {
    const totals = { ...shop, table: "totals" };
    expect((await admin.tables.getLineage(totals)).upstream).toEqual(["hidden.rates", "shop.orders"]);
    expect(await ana.tables.getLineage(totals)).toMatchObject({
      upstream: ["shop.orders"],
      downstream: ["shop.latest"],
    });
    const rates = { project, schema: "hidden", table: "rates" };
    await expect(ana.tables.getLineage(rates)).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
  });

  test("show their files' ranges only to those who see every row", async () => {
    const column = { ...shop, table: "orders", column: "id" };
    expect((await admin.arrangements.getFileRanges(column)).ranges).toMatchObject([
      { start: 0, end: 0.45 },
      { start: 0.5, end: 1 },
    ]);
    await expect(ana.arrangements.getFileRanges(column)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  });

  test("with only a mask keep their size and ranges back too", async () => {
    await admin.policies.setPolicy({ ...shop, table: "totals", masks: [{ column: "total", kind: MaskKind.BLANK }] });
    const [, totals] = (await ana.tables.listTableSizes(shop)).sizes;
    expect([totals?.table, totals?.rowCount, totals?.sizeBytes]).toEqual(["totals", undefined, undefined]);
    const ranges = ana.arrangements.getFileRanges({ ...shop, table: "totals", column: "total" });
    await expect(ranges).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  });

  test("that are hidden answer as missing ones do", async () => {
    const answers = (schema: string) =>
      Promise.all(
        [
          ana.tables.listTableSizes({ project, schema }),
          ana.tables.getLineage({ project, schema, table: "rates" }),
          ana.arrangements.getFileRanges({ project, schema, table: "rates", column: "rate" }),
        ].map((call) =>
          call.catch(({ reason, message, hint }) => `${reason} ${message} ${hint}`.replaceAll(schema, "")),
        ),
      );
    expect(await answers("hidden")).toEqual(await answers("absent"));
  });
});

test("a misspelt mask and an unknown grantee are refused with the next step", async () => {
  const misspelt = [{ column: "id", kind: MaskKind.EXPRESSION, expression: "blnk" }];
  await expect(admin.policies.setPolicy({ ...shop, table: "orders", masks: misspelt })).rejects.toMatchObject({
    hint: expect.stringContaining("blank, digest"),
  });
  for (const [grantee, step] of Object.entries({ "new@example.com": "can add them", "group:new": "can create it" })) {
    const granting = admin.projects.createGrant({ ...shop, privilege: Privilege.READ, grantee });
    await expect(granting).rejects.toMatchObject({ hint: expect.stringContaining(step) });
  }
});

describe("a saved query", () => {
  const query = { id: crypto.randomUUID(), name: "Totals", sql: "FROM shop.totals" };

  test("is its author's alone, even under the same id", async () => {
    await ana.savedQueries.setSavedQuery({ ...query, sql: "a first draft" });
    await ana.savedQueries.setSavedQuery(query);
    expect((await admin.savedQueries.listSavedQueries()).queries).toEqual([]);
    await admin.savedQueries.setSavedQuery({ ...query, sql: "SELECT 1" });
    await admin.savedQueries.deleteSavedQuery({ id: query.id });
    await expect(admin.savedQueries.deleteSavedQuery({ id: query.id })).rejects.toMatchObject({ reason: "NOT_FOUND" });
    expect((await ana.savedQueries.listSavedQueries()).queries).toMatchObject([{ ...query, project }]);
  });

  test.each([{ id: "1" }, { name: " " }, { sql: "\0" }, { sql: "x".repeat(70_000) }, { engine: "steam" }])(
    "is refused with mistake %#",
    (mistake) =>
      expect(ana.savedQueries.setSavedQuery({ ...query, ...mistake })).rejects.toMatchObject({
        reason: "INVALID_REQUEST",
      }),
  );

  test("can't be changed with a read-only token", async () => {
    const { secret: token } = await ana.identity.createToken({ readOnly: true });
    const saving = createClient({ url: lake.url, token }).savedQueries.setSavedQuery(query);
    await expect(saving).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
  });
});
