/** The Browse and Table screens. */
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { gridRow, visit } from "./browser.ts";

const lake = await startLake({ demo: true });
const analystToken = (await readFile(join(lake.folder, "lake/demo/analyst.token"), "utf8")).trim();
afterAll(() => lake.stop());

const project = "lake";
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true }).waitFor();

/** Presses a dialog's button, and waits for the dialog to close. */
async function submit(page: Page, name: string): Promise<void> {
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("an owner makes a schema, a table from columns and one from a file, and drops one by naming it", async () => {
  const { page, inspect, expectRefusal } = await visit(lake, "/", lake.adminToken);
  await button(page, "New schema").waitFor();
  await inspect("browse project");
  await button(page, "New schema").click();
  await page.keyboard.type("Travel");
  await submit(page, "Create");
  await heading(page, "travel");

  await button(page, "New table").click();
  await page.getByLabel("Name", { exact: true }).fill("trips");
  await page.getByLabel("Name of column 1").fill("from");
  await button(page, "Add a column").click();
  await page.keyboard.type("Total cost");
  await page.getByLabel("Type of column 2").fill("DECIMAL(9,2)");
  await page.getByLabel("Not null").last().check();
  await inspect("browse new table");
  await submit(page, "Create");
  await page.getByRole("row", { name: "Total cost DECIMAL(9,2) NOT NULL" }).waitFor();

  await button(page, "Drop").click();
  await page.getByLabel("Type travel.trips to confirm").fill("travel.trip");
  expect(await page.getByRole("dialog").getByRole("button", { name: "Drop" }).isDisabled()).toBe(true);
  await page.keyboard.type("s");
  await submit(page, "Drop");
  await page.getByText("No tables that you may read").waitFor();

  await button(page, "Table from a file").click();
  const buffer = Buffer.from("city;opened;zip\nTroms\xf8;01/02/2020;1\nRome;03/04/2021;2\n", "latin1");
  expectRefusal(400);
  await page.getByLabel("File", { exact: true }).setInputFiles({ name: "My Stops.csv", mimeType: "text/csv", buffer });
  await page.getByRole("alert").getByText("Line 2: The line holds bytes that are not utf-8.").waitFor();
  await inspect("browse import refused");
  await page.getByLabel("Encoding").fill("windows-1252");
  await page.getByLabel("Date format").fill("dmy");
  await page.getByLabel("Column types").fill("zip=VARCHAR");
  await button(page, "Preview again").click();
  await page.getByText("2 rows and 3 columns can be imported").waitFor();
  await page.getByRole("row", { name: "zip VARCHAR" }).waitFor();
  await inspect("browse import");
  expect((await lake.admin.query("SHOW TABLES FROM travel")).rows).toEqual([]);
  await submit(page, "Import");
  expect(await gridRow(page, 1)).toEqual(["Tromsø", "2020-02-01", "1"]);
  expect(page.url()).toBe(`${lake.url}/browse/lake/travel/my_stops/preview`);
});

test("a table's missing files are marked after the page, in place of its count", async () => {
  await lake.admin.query("CREATE TABLE demo.fragile AS FROM range(7)");
  const folder = join(String(lake.storage.LAKEHOUSE_STORAGE_DIR), "_tables/demo/fragile");
  for (const file of await readdir(folder)) await rm(join(folder, file));
  await lake.admin.waitForJob(String((await lake.admin.maintenance.checkIntegrity({ project })).job?.id));

  const { page, inspect } = await visit(lake, "/no/such/page", lake.adminToken);
  const marks = Promise.withResolvers();
  await page.route("**/table-sizes*", (route) => marks.promise.then(() => route.continue()));
  await page.goto("/browse/lake/demo");
  const row = page.getByRole("row", { name: "fragile" });
  expect(await row.innerText()).not.toMatch(/\d/);
  marks.resolve(undefined);
  await row.getByText("Missing files: 7 rows lost").waitFor();
  await page.getByRole("row", { name: /^orders.*100,000/ }).waitFor();
  await inspect("browse schema");
});

test("the tree is searched and walked by keyboard", async () => {
  const { page } = await visit(lake, "/", lake.adminToken);
  const tree = page.getByRole("navigation", { name: "Catalog" });
  await tree.getByRole("searchbox").fill("EMAI");
  await expect.poll(() => tree.getByRole("link").allInnerTexts()).toEqual(["lake", "demo", "customers"]);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await heading(page, "customers");
});

test("an owner describes a column, follows lineage, and queries an earlier version", async () => {
  const before = await lake.admin.query("CREATE TABLE demo.prices AS SELECT min(price) AS price FROM demo.products");
  await lake.admin.query("UPDATE demo.prices SET price = 0");
  const { page, inspect, expectRefusal } = await visit(lake, "/browse/lake/demo/products", lake.adminToken);
  await button(page, "Describe price").click();
  await page.getByLabel("Comment").fill("<i>It's</i> net");
  await page.getByLabel("Tags").fill("money, net");
  await submit(page, "Save");
  await page.getByRole("row", { name: "money net <i>It's</i> net" }).waitFor();
  await inspect("table columns");

  await link(page, "Lineage").click();
  await page.getByRole("region", { name: "Read by" }).getByText("demo.prices").click();
  await page.getByRole("region", { name: "Built from" }).getByText("demo.products").waitFor();
  await inspect("table lineage");

  await link(page, "History").click();
  await page.getByRole("row", { name: "update" }).waitFor();
  await inspect("table history");
  await button(page, `Version ${before.snapshotId}`).click();
  expect(await gridRow(page, 1)).toEqual((await lake.admin.query("SELECT min(price) FROM demo.products")).rows[0]);

  // This lake has no model.
  expectRefusal(400);
  await button(page, "Ask").click();
  await page.getByLabel("Question").fill("What is cheapest?");
  await page.keyboard.press("Enter");
  await page.getByText("LAKEHOUSE_MODEL_URL").waitFor();
});

test("an owner clusters a table, keeps it so, partitions it and rewrites it", async () => {
  const { page, inspect } = await visit(lake, "/browse/lake/demo/orders/layout", lake.adminToken);
  const arrangement = () => lake.admin.arrangements.getArrangement({ project, schema: "demo", table: "orders" });
  await button(page, "Cluster").click();
  await page.getByLabel("Sort by").selectOption("customer_id");
  await page.getByLabel("File size in MiB").fill("0.1");
  await submit(page, "Cluster");
  await page.getByText("Clustered orders.").waitFor();
  const { files } = await arrangement();
  expect(files).toBeGreaterThan(4);
  expect(
    await page
      .getByRole("img", { name: `customer_id in ${files} files` })
      .locator("rect")
      .first()
      .getAttribute("x"),
  ).toBe("0%");
  await page.getByLabel("Keep clustered").click();
  await page.getByText("The files have been rewritten").waitFor();
  expect((await arrangement()).clustering).toMatchObject({ columns: ["customer_id"], keep: true });

  await button(page, "Partition").click();
  await button(page, "Add a key").click();
  await page.getByLabel("Column of key 1").selectOption("ordered_at");
  await page.getByText("2 partitions").waitFor();
  await page.getByLabel("Rewrite the existing files too").uncheck();
  await inspect("table partition");
  await submit(page, "Partition");
  await page.getByText("Partitioned by year(ordered_at)").waitFor();
  const advice = page.getByText("written under another partitioning");
  await advice.waitFor();
  await inspect("table layout");
  await button(page, "Rewrite now").click();
  await advice.waitFor({ state: "detached" });
  expect((await arrangement()).advice).toEqual([]);
});

test("an owner follows the advice with its button", async () => {
  await lake.admin.query("CREATE TABLE main.crumbs AS SELECT 0 AS n");
  for (let n = 1; n < 6; n++) await lake.admin.query(`INSERT INTO main.crumbs VALUES (${n})`);
  const { page } = await visit(lake, "/browse/lake/main/crumbs/layout", lake.adminToken);
  await button(page, "Compact").click();
  await page.getByText("No advice").waitFor();
  expect((await lake.admin.arrangements.getArrangement({ project, schema: "main", table: "crumbs" })).files).toBe(1);
});

test("an owner grants access, sets a policy, previews as the reader, and publishes", async () => {
  await lake.admin.query("CREATE TABLE main.staff AS FROM (VALUES ('Ana', 10), ('Bo', 20)) t(name, pay)");
  await lake.admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: "admin@localhost" });
  const { page, inspect } = await visit(lake, "/browse/lake/main/staff/security", lake.adminToken);
  await button(page, "Grant access").click();
  await page.keyboard.type("group:analysts");
  await submit(page, "Grant");
  await button(page, "Add a policy").click();
  await page.getByLabel("Row filter").fill("name = 'Bo'");
  await button(page, "Add a mask").click();
  await page.getByLabel("Column of mask 1").selectOption("pay");
  await inspect("table policy");
  await submit(page, "Save");
  await page.getByLabel("User to preview as").fill("analyst@example.com");
  await button(page, "Preview").click();
  expect(await gridRow(page, 1)).toEqual(["Bo", "NULL"]);
  await inspect("table security");
  await button(page, "Remove policy").click();
  await submit(page, "Remove");
  await expect.poll(() => gridRow(page, 1)).toEqual(["Ana", "10"]);
  await page
    .getByRole("table", { name: "Grants" })
    .getByRole("row", { name: "group:analysts" })
    .getByRole("button", { name: "Revoke" })
    .click();
  await submit(page, "Revoke");
  await page.getByRole("grid").waitFor({ state: "detached" });
  const analyst = createClient({ url: lake.url, token: analystToken });
  await expect(analyst.query("FROM main.staff")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });

  await link(page, "Publish").click();
  await button(page, "Publish as Delta").click();
  await submit(page, "Publish");
  await page.getByText("current", { exact: true }).waitFor();
  await inspect("table publish");
  await button(page, "Unpublish").click();
  await submit(page, "Unpublish");
  await page.getByText("Not published").waitFor();
});

test("in another project, a view is described, tagged, policed, traced and dropped", async () => {
  await lake.admin.projects.createProject({ name: "lab" });
  for (const sql of ["CREATE SCHEMA trial", "CREATE VIEW trial.answer AS SELECT 42 AS n"])
    await lake.admin.query(sql, { project: "lab" });
  const { page } = await visit(lake, "/", lake.adminToken);
  await page.getByLabel("Project", { exact: true }).selectOption("lab");
  await link(page, "answer").click();
  await button(page, "Describe the table").click();
  await page.keyboard.type("To everything");
  await submit(page, "Save");
  await page.getByText("To everything · 1 column").waitFor();
  await button(page, "Describe n").click();
  await page.keyboard.type("deep");
  await submit(page, "Save");
  await page.getByRole("row", { name: "n INTEGER deep" }).waitFor();
  await link(page, "Security").click();
  await button(page, "Add a policy").click();
  await page.getByLabel("Row filter").fill("n < 42");
  await submit(page, "Save");
  const { policies } = await lake.admin.policies.getPolicy({ project: "lab", schema: "trial", table: "answer" });
  expect(policies).toMatchObject([{ filter: "n < 42" }]);
  await link(page, "Lineage").click();
  expect(await page.locator("pre").innerText()).toBe("SELECT 42 AS n");
  await button(page, "Query").click();
  expect(await gridRow(page, 1)).toEqual(["42"]);
  await page.goBack();
  await button(page, "Drop").click();
  await page.keyboard.type("trial.answer");
  await submit(page, "Drop");
  expect((await lake.admin.tables.listTables({ project: "lab" })).tables).toEqual([]);
});

test("a filtered reader sees their rows, and no count, history, layout or owner's action", async () => {
  const { page, inspect } = await visit(lake, "/browse/lake/demo", analystToken);
  await page.getByRole("row", { name: /^products.* 40 / }).waitFor();
  const customers = page.getByRole("row", { name: /^customers/ });
  expect(await customers.innerText()).toContain("Rows filtered for you");
  expect(await customers.innerText()).not.toMatch(/\d/);
  expect(await button(page, "New table").count()).toBe(0);

  await customers.getByRole("link").click();
  await page.getByRole("row", { name: /^email.*demo_pii Masked/ }).waitFor();
  const tabs = page.getByRole("navigation", { name: "About this table" }).getByRole("link");
  expect(await tabs.allInnerTexts()).toEqual(["Columns", "Preview", "Lineage"]);
  expect(await page.getByRole("region", { name: "customers" }).getByRole("button").allInnerTexts()).toEqual(["Query"]);
  await link(page, "Preview").click();
  expect(await gridRow(page, 1)).toContain("Europe");
  expect(await page.getByRole("grid").innerText()).not.toContain("@");
  await inspect("table preview");
  await button(page, "Query").click();
  await page.getByRole("grid", { name: "Result" }).waitFor();
  expect(await gridRow(page, 1)).toContain("Europe");

  await page.goto("/browse/lake/demo/customers/security");
  await page.getByText("This page isn't open to you").waitFor();
  await page.goto("/browse/lake/travel/my_stops");
  await page.getByText("There is no such schema that you may see").waitFor();
});
