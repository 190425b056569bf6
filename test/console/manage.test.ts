import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { createBucket } from "@lakehouse/testing";
import { afterAll, expect, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { visit } from "./browser.ts";

const project = "lake";
const [lake, bucket] = await Promise.all([startLake({ demo: true }), createBucket()]);
afterAll(() => lake.stop());

const tokenOf = async (role: string) => (await readFile(join(lake.folder, `lake/demo/${role}.token`), "utf8")).trim();

const manage = (path: string, token = lake.adminToken) => visit(lake, `/manage${path}`, token);

test("a new user gets a group, a grant, a mask and a token, and loses them", async () => {
  const { page, dialog, row, press, go, fill, submit, inspect, expectRefusal } = await manage("");
  await press("New user");
  await fill({ Name: "analyst@example.com" });
  expectRefusal(409);
  await press("Create", dialog);
  await dialog.getByRole("alert").waitFor();
  await fill({ Name: "support@example.com" });
  await submit("Create");
  await press("Edit", row("support@"));
  await dialog.getByLabel("Auditor").check();
  await submit("Save");
  await row("support@").getByText("auditor").waitFor();
  await inspect("manage users");

  await go("Groups");
  await press("New group");
  await fill({ Name: "helpdesk" });
  await submit("Create");
  await press("Members", row("helpdesk"));
  await dialog.getByLabel("support@example.com").check();
  await submit("Save");
  await row("helpdesk").getByText("support@example.com").waitFor();
  await inspect("manage groups");

  await go("Grants");
  await press("New grant");
  await fill({ Who: "group:helpdesk", "Schema or table": "demo.products" });
  await submit("Grant");
  await row("group:helpdesk").waitFor();
  await inspect("manage grants");

  await lake.admin.policies.setTag({ project, schema: "demo", table: "products", column: "price", tag: "secret" });
  await go("Tag policies");
  await press("New tag policy");
  await fill({ Tag: "secret", "Exempt groups": "engineers, analysts" });
  await submit("Save");
  await row("secret").getByText("demo.products.price").waitFor();
  await inspect("manage tag policies");

  await go("Tokens");
  await page.getByLabel("Whose tokens").selectOption("support@example.com");
  await press("New token");
  await fill({ Label: "<b>laptop</b>" });
  await press("Create", dialog);
  const support = createClient({ url: lake.url, token: await dialog.locator("pre").innerText() });
  await submit("Done");
  const read = () => support.query("SELECT count(*), max(price) FROM demo.products");
  expect((await read()).rows).toEqual([["40", null]]);
  await row("<b>laptop</b>").waitFor();
  await inspect("manage tokens");

  await go("Grants");
  await press("Revoke", row("group:helpdesk"));
  await submit("Revoke");
  await expect(read()).rejects.toMatchObject({ code: "NOT_FOUND" });
  await page.goBack();
  await press("Revoke", row("laptop"));
  await submit("Revoke");
  await expect(read()).rejects.toMatchObject({ reason: "UNAUTHENTICATED" });

  // Enough for a second page.
  for (let n = 0; n < 10; n++) await lake.admin.query(`SELECT ${n}`);
  await go("Audit trail");
  await page.getByRole("button", { name: "Older" }).waitFor();
  await inspect("manage audit");
  await press("Older");
  await row("deployment.bootstrap").waitFor();
  await page.getByLabel("Action").fill("grant.revoke");
  await page.getByLabel("From").fill("2020-01-01");
  await press("Details", row("grant.revoke"));
  await dialog.getByText("helpdesk").waitFor();
});

test("a source refuses a file with a report, and loads it once it is mended", async () => {
  const { page, dialog, row, press, go, fill, submit, inspect } = await manage("/sources");
  await press("New source");
  await press("Add a column", dialog);
  await fill({ Name: "returns", Table: "demo.returns", "Name of column 1": "units", "Type of column 1": "INTEGER" });
  await fill({ Encoding: "windows-1254" });
  await inspect("manage new source");
  await submit("Save");
  async function send(name: string, text: string): Promise<void> {
    await go("Sources");
    await press("Send a file", row("returns"));
    await dialog
      .getByLabel("File", { exact: true })
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
    await submit("Send");
  }
  await row("returns").waitFor();
  await inspect("manage sources");
  await send("monday.csv", "order_id,units\n1,2\n2,<i>many</i>\n");
  await row("<i>many</i>").getByRole("cell", { name: "3", exact: true }).waitFor();
  await inspect("manage refused load");
  await send("tuesday.csv", "order_id,units,city\n1,2,Mu\xfe\n2,3,Van\n");
  await page.getByText("loaded", { exact: true }).waitFor();
  expect((await lake.admin.query("SELECT min(city) FROM demo.returns")).rows).toEqual([["Muş"]]);

  await go("Loads");
  await row("tuesday.csv").waitFor();
  await inspect("manage loads");
  await page.getByLabel("State").selectOption("refused");
  await row("tuesday.csv").waitFor({ state: "detached" });

  await go("Sources");
  await press("Edit", row("returns"));
  await fill({ "Missing values": "<i>many</i>" });
  await submit("Save");
  await page.goBack();
  await row("monday.csv").getByRole("link").click();
  await press("Try again");
  await page.getByText("loaded", { exact: true }).waitFor();
  expect((await lake.admin.query("SELECT count(*), count(units) FROM demo.returns")).rows).toEqual([["4", "3"]]);
});

test("a materialized view is made and refreshed, by jobs", async () => {
  const { page, row, press, go, fill, submit, inspect } = await manage("/views");
  await press("New view");
  await fill({ Name: "demo.sold", Query: "SELECT count(*) AS n FROM demo.orders" });
  await submit("Save");
  await row("demo.sold").getByText("rebuilt").waitFor();
  await lake.admin.query("DELETE FROM demo.orders WHERE id = 1");
  await press("Refresh", row("demo.sold"));
  await page.getByText("demo.sold is up to date.").waitFor();
  expect((await lake.admin.query("FROM demo.sold")).rows).toEqual([["99999"]]);
  await inspect("manage views");

  await press("Edit", row("demo.sold"));
  await page.getByLabel("Schedule").selectOption({ label: "By a cron expression" });
  await fill({ "Cron expression": "0 6 1 1 *", "Time zone": "Asia/Tokyo" });
  await inspect("manage view's schedule");
  await submit("Save");
  await row("demo.sold").getByText("0 6 1 1 * (Asia/Tokyo)").waitFor();
  await lake.admin.query("INSERT INTO demo.orders FROM demo.orders LIMIT 1");
  await row("demo.sold").getByText("The oldest change that it lacks").waitFor();
  await inspect("manage a stale view");

  await go("Jobs");
  await row("demo.sold").first().waitFor();
  await inspect("manage jobs");
  await row("demo.sold").getByRole("link", { name: "refresh" }).first().click();
  await page.getByRole("table", { name: "Steps" }).getByText("succeeded").first().waitFor();
  await inspect("manage job");
});

test("a share serves its recipient until they are revoked", async () => {
  const { page, dialog, row, press, go, fill, submit, inspect } = await manage("/shares");
  await press("New share");
  await fill({ Name: "suppliers" });
  await submit("Create");
  await press("Add a table");
  await press("Add a mask", dialog);
  await fill({ Table: "demo.products", "Row filter": "category = @me", "Column of mask 1": "name" });
  await submit("Save");
  await press("Add a recipient");
  await fill({ Label: "garden" });
  await press("Add", dialog);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    dialog.getByRole("link", { name: "Download" }).click(),
  ]);
  const { endpoint, bearerToken } = JSON.parse(await readFile(await file.path(), "utf8"));
  await inspect("manage profile");
  await submit("Done");
  const tables = () =>
    fetch(`${endpoint}/shares/suppliers/all-tables`, { headers: { Authorization: `Bearer ${bearerToken}` } });
  expect(await (await tables()).json()).toMatchObject({ items: [{ name: "products" }] });
  await row("name: blank").waitFor();
  await inspect("manage share");

  await press("Revoke", row("garden"));
  await submit("Revoke");
  expect((await tables()).status).toBe(401);
  await go("Shares");
  await inspect("manage shares");
});

test("a secret opens a remote, which is mounted and granted", async () => {
  await objectsOf(bucket).put("weather/stations/a.csv", "station,height\nnorth,12\n");
  const { page, dialog, row, press, go, fill, submit, inspect } = await manage("/secrets");
  await press("New secret");
  await fill({
    Name: "partner",
    "Value of field 1": String(bucket.LAKEHOUSE_S3_ACCESS_KEY_ID),
    "Value of field 2": String(bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY),
  });
  await submit("Save");
  await row("partner").getByText("secret_access_key").waitFor();
  await inspect("manage secrets");

  await go("Mounts");
  await press("New remote");
  await fill({
    Name: "weather",
    Location: `s3://${bucket.LAKE_BUCKET}/weather`,
    Endpoint: String(bucket.LAKEHOUSE_S3_ENDPOINT),
  });
  await dialog.getByLabel("Secret", { exact: true }).selectOption("partner");
  await dialog.getByLabel("It has an Iceberg").check();
  await inspect("manage new remote");
  await dialog.getByLabel("It has an Iceberg").uncheck();
  await submit("Save");
  await press("Mount", row("weather"));
  await row("stations").getByText("2 columns").waitFor();
  await fill({ "New schema": "outside" });
  await submit("Mount");
  expect((await lake.admin.query("SELECT station FROM outside.stations")).rows).toEqual([["north"]]);

  await press("CSV options");
  await dialog.getByLabel("Dataset").selectOption("stations");
  await dialog.getByLabel("First row is a header").selectOption("no");
  await inspect("manage csv options");
  await submit("Refresh");
  expect((await lake.admin.query("FROM outside.stations")).rows).toHaveLength(2);

  await press("Access");
  await press("Add a grant", dialog);
  await fill({ "Grantee of grant 2": "group:engineers" });
  await submit("Save");
  expect((await lake.admin.mounts.listRemotes({ project })).remotes[0]?.grants).toHaveLength(2);
  await inspect("manage mounts");
  await press("Unmount");
  await submit("Unmount");
  await page.getByText("Nothing is mounted").waitFor();
});

test("a limit is set, and an auditor sees it but changes nothing", async () => {
  const { page, press, inspect } = await manage("/settings");
  await page.getByLabel("Memory").fill("1.5");
  await page.getByLabel("Time, in seconds").fill("600");
  await press("Save");
  await page.getByText("Saved the limits.").waitFor();
  expect((await lake.admin.limits.getLimits()).limits).toMatchObject({
    memoryBytes: 1_500_000_000n,
    timeSeconds: 600,
    threads: 0,
  });
  await inspect("manage settings");

  const auditor = await manage("/settings", await tokenOf("auditor"));
  expect(await auditor.page.getByLabel("Memory").inputValue()).toBe("1.5");
  await auditor.go("Users");
  await auditor.row("engineer@").waitFor();
  expect(await auditor.page.getByRole("main").getByRole("button").count()).toBe(0);
});

test("a filtered reader replays an answer, and sees only what is theirs", async () => {
  const token = await tokenOf("analyst");
  const agent = createClient({ url: lake.url, token, traceparent: `00-${"a1".repeat(16)}-${"b2".repeat(8)}-00` });
  await agent.query("SELECT max(price) FROM demo.products WHERE category = ?", { parameters: ["office"] });
  await agent.query("SELECT country, count(*) FROM demo.customers GROUP BY ALL", { question: "Customers by country?" });
  await lake.admin.query("DELETE FROM demo.customers WHERE country = 'SE'");

  const { page, row, press, go, inspect } = await manage("", token);
  await row("Customers by country?").getByText("succeeded").waitFor();
  expect(await row("DELETE").count()).toBe(0);
  await inspect("manage history");
  await row("max(price)").getByRole("link").click();
  await page.getByLabel("Parameters").fill('["office"]');
  await press("Replay the trace's 2 reads");
  await expect.poll(() => row("Customers by country?").innerText()).toMatch(/same.*different.*The data has moved on/s);
  expect(await row("max(price)").getByText("same").count()).toBe(2);
  await inspect("manage replay");

  const screens = await page.getByRole("navigation", { name: "Manage" }).getByRole("link").allInnerTexts();
  expect(screens).toEqual([
    "Tokens",
    "Grants",
    "Sources",
    "Loads",
    "Materialized views",
    "Mounts and catalogs",
    "Shares",
    "Query history",
    "Jobs",
  ]);
  for (const screen of screens.slice(1)) {
    await go(screen);
    await page.getByRole("heading", { name: screen, level: 1 }).waitFor();
    await page.locator(".loading").first().waitFor({ state: "detached" });
    expect(await page.getByRole("main").getByRole("button").allInnerTexts(), screen).toEqual([]);
    expect(await page.getByRole("main").innerText(), screen).not.toMatch(/engineers|suppliers|weather|Europe/);
  }
  await page.goto("/manage/audit");
  await page.getByText("This page is for administrators and auditors").waitFor();
  await inspect("manage closed");
});
