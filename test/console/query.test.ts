import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { RefreshSchedule } from "@lakehouse/proto/lakehouse/v1/materialized_views_pb";
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { startScriptedModel } from "@lakehouse/testing";
import type { Locator, Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { gridRow, visit } from "./browser.ts";
import { loseAnswer } from "./network.ts";

const model = await startScriptedModel();
const lake = await startLake({ demo: true, environment: model.environment });
const analystToken = (await readFile(join(lake.folder, "lake/demo/analyst.token"), "utf8")).trim();
afterAll(() => lake.stop().then(model.stop));

const editor = (page: Page) => page.getByRole("textbox", { name: "SQL" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const newest = async (text: string) => (await lake.admin.history.listStatements({ text })).statements[0];

async function run(page: Page, sql: string): Promise<void> {
  await editor(page).press("Control+a");
  await page.keyboard.insertText(sql);
  await page.keyboard.press("Control+Enter");
}

test("an owner completes, runs, charts and explains a query", async () => {
  const { page, inspect } = await visit(lake, "/query", lake.adminToken);
  await page.getByRole("link", { name: "monthly_revenue" }).waitFor();
  await inspect("query empty");
  await editor(page).pressSequentially("FROM monthly");
  await page.getByRole("option", { name: "demo.monthly_revenue" }).click();
  await editor(page).pressSequentially(" SELECT regi");
  await page.getByRole("option", { name: /^region/ }).waitFor();
  await inspect("query completion");
  await page.keyboard.press("Tab");
  expect(await editor(page).innerText()).toBe("FROM demo.monthly_revenue SELECT region");

  const sql = `SELECT date_trunc('month', o.ordered_at)::DATE AS month, c.region, count(*) AS orders, sum(o.amount) AS revenue
FROM demo.orders o JOIN demo.customers c ON c.id = o.customer_id
GROUP BY ALL
ORDER BY month, region`;
  await run(page, sql);
  expect(await gridRow(page, 1)).toEqual((await lake.admin.query(sql)).rows[0]);
  await page.keyboard.press("Control+Enter");
  await page.getByText("Cached").waitFor();
  await inspect("query rows");

  await button(page, "Chart").click();
  await page.getByRole("img", { name: "Line chart of revenue by month" }).locator("canvas").hover();
  await inspect("query chart");

  await button(page, "Explain").click();
  const plan = page.getByRole("region", { name: "Plan" });
  expect(await plan.innerText()).toMatch(/Rows scanned.*Files\s+2\s+Time.*Rows returned\s+\d+.*Hash join/is);
  await inspect("query plan");

  for (const [read, shown] of [
    ["SELECT sum(amount) FROM demo.orders", /Rows scanned\s+100,000\s/],
    ["SELECT email FROM demo.customers WHERE email LIKE '%77@%'", /Rows scanned\s+Not counted/],
    ["SELECT count(*) FROM demo.orders", /came from the table's statistics/],
  ] as const) {
    await editor(page).press("Control+a");
    await page.keyboard.insertText(read);
    await page.keyboard.press("Control+Shift+Enter");
    await expect.poll(() => plan.innerText()).toMatch(shown);
  }
});

test("the grid holds 100,000 wide rows in a few cells, and an export has them all", async () => {
  const { page } = await visit(lake, "/query", lake.adminToken);
  const columns = Array.from({ length: 40 }, (_, n) => `${n}::INT AS column_${n}`);
  await page.getByLabel("Most rows to show").selectOption("100000");
  await run(page, `SELECT ${columns}, range AS n FROM range(100001) ORDER BY n`);
  await page.getByText("First 100,000 rows").waitFor();
  expect(await page.getByText("Truncated").count()).toBe(1);
  await page.getByRole("grid").press("Control+End");
  expect((await gridRow(page, 100_000)).at(-1)).toBe("99999");
  expect(await page.getByRole("gridcell").count()).toBeLessThan(600);

  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "CSV").click()]);
  const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
  expect([download.suggestedFilename(), lines.length]).toEqual(["Query 1.csv", 100_002]);
});

test("values are shown as they are, and never as markup", async () => {
  const { page, inspect } = await visit(lake, "/query", lake.adminToken);
  const markup = "<img src=x onerror=alert(1)>";
  await run(
    page,
    `SELECT NULL AS a, 'NULL' AS b, '' AS c, 9007199254740993 AS d, {k: [9007199254740993, NULL], t: '1'} AS e, '${markup}' AS "<b>f"`,
  );
  const nested = "{'k': [9007199254740993, NULL], 't': '1'}";
  expect(await gridRow(page, 1)).toEqual(["NULL", "NULL", "empty", "9007199254740993", nested, markup]);
  expect(
    await page.locator("[aria-colindex]:has(.absent)").evaluateAll((all) => all.map((it) => it.ariaColIndex)),
  ).toEqual(["1", "3"]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("gridcell", { name: "9007199254740993", exact: true }).click();
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Control+c");
  await page.getByText("Copied 2 cells").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(`9007199254740993\t${nested}`);
  await inspect("query values");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("dialog").locator("pre").innerText()).toBe(nested);
});

test("a result is exported in each format, and its pane and columns are resized", async () => {
  const { page } = await visit(lake, "/query", lake.adminToken);
  await run(page, "SELECT '=1+1' AS cell");
  async function exported(format: string): Promise<string> {
    await button(page, "Export").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, format).click()]);
    return readFile(await download.path(), "latin1");
  }
  expect(await exported("CSV, safe for spreadsheets")).toMatch(/^\xef\xbb\xbf.*'=1\+1/s);
  expect(JSON.parse(await exported("JSON Lines"))).toEqual({ cell: "=1+1" });
  expect(await exported("Parquet")).toMatch(/^PAR1.*=1\+1.*PAR1$/s);

  const box = async (part: Locator) => (await part.boundingBox()) ?? expect.unreachable();
  async function drag(handle: Locator, across: number, down: number): Promise<void> {
    const { x, y, width, height } = await box(handle);
    await handle.hover();
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + across, y + height / 2 + down);
    await page.mouse.up();
  }
  const cell = page.getByRole("gridcell");
  const before = await box(cell);
  await drag(page.locator(".resizer"), 200, 0);
  await drag(page.getByRole("separator", { name: "Height of the editor" }), 0, 100);
  await expect.poll(async () => (await box(cell)).width - before.width).toBeGreaterThan(190);
  await expect.poll(async () => (await box(cell)).y - before.y).toBeGreaterThan(90);
});

test("an error is marked where it is, and a statement can be cancelled", async () => {
  const { page, inspect, expectRefusal } = await visit(lake, "/query", lake.adminToken);
  expectRefusal(400);
  await run(page, "SELECT 1;\nSELECT 'é😀', prize FROM demo.products");
  expect(await page.getByRole("alert").innerText()).toContain("prize");
  expect(await page.locator(".cm-lintRange-error").innerText()).toBe("prize");
  await inspect("query error");

  await run(page, "SELECT sum(hash(range)) AS endless FROM range(1000000000000)");
  await expect.poll(() => newest("endless")).toMatchObject({ state: StatementState.RUNNING });
  await button(page, "Cancel").click();
  await page.getByText("Cancelled").waitFor();
  await expect.poll(() => newest("endless")).toMatchObject({ state: StatementState.CANCELLED });

  expectRefusal(400);
  await page.getByLabel("Engine").selectOption("spark");
  await run(page, "SELECT 1");
  expect(await page.getByRole("alert").innerText()).toContain("Spark");

  // This lake has no Spark and nothing to retry, so DuckDB's answer is dressed up.
  await page.route("**/v1/statements", async (route) =>
    route.fulfill({ json: { ...(await lake.admin.query("SELECT 1")), retries: 2 } }),
  );
  await button(page, "Run").click();
  expect(await page.locator("output").innerText()).toMatch(/Retried 2 times\s+Spark/);
});

test("a saved query has an address that works in another browser, and becomes a scheduled view", async () => {
  const first = await visit(lake, "/query", lake.adminToken);
  const sql = "SELECT count(*) AS products FROM demo.products";
  await editor(first.page).fill(sql);
  await first.page.keyboard.press("Control+s");
  await first.page.getByLabel("Name").fill("Things");
  await first.page.keyboard.press("Enter");
  await first.page.getByRole("dialog").waitFor({ state: "detached" });
  await button(first.page, "More").click();
  await button(first.page, "Rename").click();
  await first.page.getByLabel("Name").fill("Products");
  await first.page.keyboard.press("Enter");
  await button(first.page, "Close Products").waitFor();

  const { page, inspect } = await visit(lake, first.page.url(), lake.adminToken);
  expect(await editor(page).innerText()).toBe(sql);
  await button(page, "Saved").click();
  await button(page, "More").click();
  await button(page, "Save as view").click();
  await page.getByLabel("Name").fill("product_count");
  await page.getByLabel("Refresh").selectOption("Daily");
  await inspect("query save as view");
  await button(page, "Create").click();
  await page.getByText("Created demo.product_count").waitFor();
  const name = { project: "lake", schema: "demo", name: "product_count" };
  expect((await lake.admin.materializedViews.getMaterializedView(name)).view).toMatchObject({
    sql,
    refresh: RefreshSchedule.DAILY,
  });

  await button(page, "Delete Products").click();
  await button(page, "Delete").click();
  await page.getByText("No saved queries").waitFor();

  await page.goto("/browse/lake/demo/product_count/lineage");
  expect(await page.locator("pre").innerText()).toBe(sql);
  await button(page, "Drop").click();
  await page.keyboard.type("demo.product_count");
  await page.getByRole("dialog").getByRole("button", { name: "Drop" }).click();
  await page.getByText("Dropped demo.product_count").waitFor();
  expect((await lake.admin.materializedViews.listMaterializedViews({ project: "lake" })).views).toEqual([]);
});

test("tabs outlast the page, a link opens one without running it, and unsaved SQL isn't closed unasked", async () => {
  const { page } = await visit(lake, "/query#sql=SELECT+'linked'", lake.adminToken);
  await button(page, "New query").click();
  await run(page, "CREATE TABLE demo.made AS SELECT 1 AS n");
  await page.getByRole("link", { name: "made", exact: true }).waitFor();
  await page.getByText("Done").waitFor();
  await page.reload();
  await page.getByRole("link", { name: "Query 1" }).click();
  await expect.poll(() => editor(page).innerText()).toBe("SELECT 'linked'");
  expect(await newest("linked")).toBeUndefined();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "More").click();
  await button(page, "Copy link").click();
  await page.getByText("Copied a link").waitFor();
  const link = `${lake.url}/query#project=lake&engine=duckdb&sql=SELECT+%27linked%27`;
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(link);
  await button(page, "Close Query 1").click();
  await button(page, "Discard").click();
  await expect.poll(() => editor(page).innerText()).toContain("CREATE TABLE");
});

test("a filtered reader asks a question, reviews the draft, and gets only their rows and no plan", async () => {
  const { page, inspect } = await visit(lake, "/query", analystToken);
  const [question, sql] = ["Which regions have customers?", "SELECT DISTINCT region FROM demo.customers"];
  model.script(sql);
  await button(page, "History").click();
  await button(page, "Ask").click();
  await page.getByLabel("Question").fill(question);
  await page.keyboard.press("Enter");
  await page.getByText("Read it before you run it").waitFor();
  expect(await editor(page).innerText()).toBe(sql);
  expect(await page.getByRole("grid").count()).toBe(0);

  await button(page, "Run").click();
  expect(await gridRow(page, 1)).toEqual(["Europe"]);
  expect(await page.getByRole("grid").getAttribute("aria-rowcount")).toBe("2");
  await page.getByRole("button", { name: `${question} ${sql}` }).waitFor();
  await inspect("query ask");

  await button(page, "Explain").click();
  expect(await page.getByRole("region", { name: "Plan" }).innerText()).toContain("The plan is not shown");
});

test("the editor marks the statement that will run, and the result names the one that did", async () => {
  await lake.admin.query("CREATE TABLE main.counter AS SELECT 0 AS n");
  const { page, see, inspect } = await visit(lake, "/query", lake.adminToken);
  const marked = () => page.locator(".will-run").allInnerTexts();
  await editor(page).fill("UPDATE main.counter SET n = n + 1 WHERE n > 0;\n-- How many?\n  SELECT n FROM main.counter");
  await page.keyboard.press("ArrowUp");
  await expect.poll(marked).toEqual(["SELECT n FROM main.counter"]);
  await page.keyboard.press("Control+Enter");
  expect(await gridRow(page, 1)).toEqual(["0"]);
  expect(await page.locator(".ran").innerText()).toMatch(/^From line 3\s+SELECT n FROM main.counter$/);
  await inspect("query marked");

  await page.keyboard.press("Control+Home");
  await expect.poll(marked).toEqual(["UPDATE main.counter SET n = n + 1 WHERE n > 0"]);
  await page.keyboard.press("Control+Enter");
  await see("Done: 0 rows affected");
});

test("a write whose answer was lost lands once, and a tab whose run never arrived isn't closed unasked", async () => {
  await lake.admin.query("CREATE TABLE main.once (n INTEGER)");
  const { page, press, see, expectOutage } = await visit(lake, "/query", lake.adminToken);
  const rowCount = async () => (await lake.admin.query("FROM main.once")).rows.length;
  expectOutage();
  await loseAnswer(page, "*/v1/statements");
  await run(page, "INSERT INTO main.once VALUES (1)");
  await see("A write may have landed all the same");
  await press("Run");
  await see("Done: 1 row affected");
  expect(await rowCount()).toBe(1);
  await editor(page).press("Control+Enter");
  await expect.poll(rowCount).toBe(2);
  await see("Done: 1 row affected");

  await page.context().setOffline(true);
  await run(page, "SELECT 'unsent'");
  await see("No answer came");
  await press("Close Query 1");
  await see("It has SQL that you haven't saved.");
});

test("a chart labels years as they are, and it and the undo history outlast a look elsewhere", async () => {
  const { page, press } = await visit(lake, "/query", lake.adminToken);
  await page.evaluate(`{
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.drawn = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      drawn.add(text);
      fillText.call(this, text, ...rest);
    };
  }`);
  const drawn = (pattern: RegExp) => page.evaluate<string[]>(`[...drawn].filter((text) => ${pattern}.test(text))`);
  const sql = "FROM (VALUES (2024, 'm1', 'a', 1), (2024, 'm2', 'b', 1), (2025, 'm3', 'a', 2)) t(year, month, kind, n)";
  await run(page, sql);
  await press("Chart");
  await page.getByLabel("Series").selectOption("kind");
  await expect.poll(() => drawn(/^m/)).toEqual(["m1", "m2", "m3"]);
  await page.getByLabel("Kind", { exact: true }).selectOption("Line");
  await page.getByLabel("X", { exact: true }).selectOption("year");
  await press("Rows");
  await page.evaluate("drawn.clear()");
  await press("Chart");
  const chart = page.getByRole("img", { name: "Line chart of n by year" });
  await chart.waitFor();
  await expect.poll(() => drawn(/^2,?0/)).toEqual(["2024", "2025"]);

  await editor(page).press("Control+a");
  await page.keyboard.press("Delete");
  await press("New query");
  await page.getByRole("link", { name: "Query 1" }).click();
  await chart.waitFor();
  await editor(page).press("Control+z");
  await expect.poll(() => editor(page).innerText()).toBe(sql);
});

test("a saved query follows a save elsewhere, and shows both sides if it was changed here too", async () => {
  const id = crypto.randomUUID();
  const saveElsewhere = (sql: string) => lake.admin.savedQueries.setSavedQuery({ id, name: "Shared", sql });
  const savedSql = async () =>
    (await lake.admin.savedQueries.listSavedQueries()).queries.find((it) => it.id === id)?.sql;
  await saveElsewhere("SELECT 'first'");
  const { page, dialog, press, submit, see, inspect, expectRefusal } = await visit(
    lake,
    `/query/${id}`,
    lake.adminToken,
  );
  await editor(page).waitFor();
  await press("New query");
  await saveElsewhere("SELECT 'second'");
  await page.getByRole("link", { name: "Shared" }).click();
  await expect.poll(() => editor(page).innerText()).toBe("SELECT 'second'");

  await editor(page).press("Control+a");
  await page.keyboard.insertText("SELECT 'mine'");
  await saveElsewhere("SELECT 'third'");
  expectRefusal(409);
  await press("Save");
  await dialog.getByRole("row", { name: "SQL SELECT 'third' SELECT 'mine'" }).waitFor();
  await inspect("query conflict");
  expect(await savedSql()).toBe("SELECT 'third'");
  await submit("Replace it with mine");
  await see("Saved Shared.");
  expect(await savedSql()).toBe("SELECT 'mine'");

  await editor(page).press("Control+End");
  await page.keyboard.insertText(", 2");
  await saveElsewhere("SELECT 'fourth'");
  expectRefusal(409);
  await press("Save");
  await submit("Keep it, and move mine to a new tab");
  await page.locator("[aria-current]", { hasText: "Query 2" }).waitFor();
  expect(await editor(page).innerText()).toBe("SELECT 'mine', 2");
  await page.getByRole("link", { name: "Shared" }).click();
  await expect.poll(() => editor(page).innerText()).toBe("SELECT 'fourth'");
});
