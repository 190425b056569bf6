/** No save replaces what its author hasn't seen, none is applied twice, and none that fails loses what was typed. */
import { CopyChoice, MaskKind, Privilege } from "@lakehouse/proto/v1";
import type { Locator } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { recipientWith } from "../e2e/harness/recipient.ts";
import { visit } from "./browser.ts";
import { holdRequest, loseAnswer } from "./network.ts";

const lake = await startLake();
afterAll(() => lake.stop());

const { admin } = lake;
const project = "lake";
const schema = "main";
const blank = (column: string) => ({ column, kind: MaskKind.BLANK });
const open = (path: string) => visit(lake, path, lake.adminToken);
const count = async (table: string) => Number((await admin.query(`SELECT count(*) FROM main.${table}`)).rows[0]?.[0]);

/** Both clicks come before the page can draw anything in between. */
const clickTwice = (button: Locator) =>
  button.evaluate((element) => {
    element.click();
    element.click();
  });

async function newTable(table: string) {
  await admin.query(
    `CREATE TABLE main.${table} AS FROM (VALUES ('Ana', 10, 'a1'), ('Bo', 20, 'b2')) t(name, pay, ssn)`,
  );
  return { project, schema, table };
}

await admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: "admin@localhost" });

test("a policy that changed elsewhere shows both sides, and keeps both changes and a dormant mask", async () => {
  const staff = await newTable("staff");
  await admin.policies.setPolicy({ ...staff, filter: "pay > 0", masks: [blank("ssn")] });
  await admin.query("ALTER TABLE main.staff RENAME ssn TO number");
  const { dialog, button, press, fill, typed, submit, see, inspect, expectRefusal } = await open(
    "/browse/lake/main/staff/security",
  );
  await press("Edit policy");
  await fill({ "Row filter": "pay > 10" });
  await admin.policies.setPolicy({ ...staff, filter: "pay > 0", masks: ["ssn", "number", "name"].map(blank) });
  expectRefusal(409);
  await press("Save", dialog);
  await see("It was changed after you opened it");
  expect(await dialog.getByRole("cell").allInnerTexts()).toEqual([
    "Row filter",
    "pay > 0",
    "pay > 10",
    "Masks",
    "ssn: blank, number: blank, name: blank",
    "ssn: blank, number: blank",
  ]);
  expect(await typed("Row filter")).toBe("pay > 10");
  expect(await button("Save", dialog).isDisabled()).toBe(true);
  await inspect("conflict");
  await press("Add my changes to it");
  await submit("Save");
  expect((await admin.policies.getPolicy(staff)).policies).toMatchObject([
    { filter: "pay > 10", masks: [{ column: "ssn", dormant: true }, { column: "number" }, { column: "name" }] },
  ]);

  await see("pay > 10");
  await press("Remove policy");
  await see("This lifts 1 row filter and 3 masks");
  await admin.policies.setPolicy({ ...staff, filter: "false" });
  expectRefusal(409);
  await press("Remove", dialog);
  await dialog.getByRole("alert").waitFor();
  expect((await admin.policies.getPolicy(staff)).policies).toHaveLength(1);
});

test("nothing new takes the place of what has its name", async () => {
  const shared = { ...(await newTable("offered")), share: "partners" };
  await admin.shares.createShare({ project, name: "partners" });
  await admin.shares.setSharedTable({ ...shared, filter: "pay > 10", masks: [blank("ssn")] });
  await admin.sources.setSource({ project, name: "taken", source: { schema, table: "fed", patterns: ["*.csv"] } });
  await admin.secrets.setSecret({ name: "taken", values: { access_key_id: "a", secret_access_key: "b" } });
  const storage = { location: "s3://theirs/data", endpoint: lake.url, secret: "taken" };
  await admin.mounts.setRemote({ project, name: "taken", storage });
  await admin.policies.setTagPolicy({ project, tag: "taken", filter: "false" });
  const versions = async () =>
    [
      ...(await admin.shares.listSharedTables(shared)).tables,
      ...(await admin.sources.listSources({ project })).sources,
      ...(await admin.secrets.listSecrets()).secrets,
      ...(await admin.mounts.listRemotes({ project })).remotes,
      ...(await admin.policies.listTagPolicies({ project })).tagPolicies,
    ].map(({ version }) => version);
  const before = await versions();

  const { dialog, press, go, fill, submit, see, expectRefusal } = await open("/manage/shares/partners");
  async function isRefused(opener: string, fields: Record<string, string>, answer: string): Promise<void> {
    await press(opener);
    await fill(fields);
    if (opener === "New remote") await dialog.getByLabel("Secret", { exact: true }).selectOption("taken");
    expectRefusal(409);
    await press("Save", dialog);
    await see(answer);
    await submit("Cancel");
  }
  await isRefused("Add a table", { Table: "main.offered" }, "already shared");
  await go("Sources");
  await isRefused("New source", { Name: "taken", Table: "main.other" }, "That name is taken");
  await go("Mounts");
  await isRefused(
    "New remote",
    { Name: "taken", Location: "s3://other/data", Endpoint: lake.url },
    "That name is taken",
  );
  await go("Secrets");
  await isRefused(
    "New secret",
    { Name: "taken", "Value of field 1": "c", "Value of field 2": "d" },
    "That name is taken",
  );
  await go("Tag policies");
  await isRefused("New tag policy", { Tag: "taken" }, "has a policy already");
  expect(await versions()).toEqual(before);
});

test("saving one limit leaves another that changed elsewhere, and an absurd one is refused", async () => {
  const { page, press, see, expectRefusal } = await open("/manage/settings");
  await page.getByLabel("Memory").fill("1.5");
  await admin.limits.updateLimits({ timeSeconds: 700 });
  expectRefusal(409);
  await press("Save");
  await press("Add my changes to it");
  await press("Save");
  await see("Saved the limits.");
  expect((await admin.limits.getLimits()).limits).toMatchObject({ memoryBytes: 1_500_000_000n, timeSeconds: 700 });

  await page.getByLabel("Memory").fill("3");
  await admin.limits.updateLimits({ memoryBytes: 2_000_000_000n });
  expectRefusal(409);
  await press("Save");
  await press("Drop my changes");
  expect(await page.getByLabel("Memory").inputValue()).toBe("2");

  await page.getByLabel("Memory").fill("2000000000");
  expectRefusal(400);
  await press("Save");
  await page.getByRole("alert").waitFor();
});

test("an administrator edits an engineer's source, which keeps what the form has no field for", async () => {
  const engineer = await lake.user("engineer@example.com");
  await admin.projects.createGrant({ project, schema, privilege: Privilege.WRITE, grantee: "engineer@example.com" });
  const kept = { checks: [{ kind: "not_null", columns: ["id"] }], expectEverySeconds: 86_400 };
  const read = { nullMarkers: ["", "a, b"], skipRows: 0, header: false };
  await engineer.client.sources.setSource({
    project,
    name: "theirs",
    source: { schema, table: "theirs", read, ...kept },
  });
  const { dialog, row, press, fill, submit, expectRefusal } = await open("/manage/sources");
  await press("Edit", row("theirs"));
  await fill({ "Date format": "dd/mm/yyyy" });
  expectRefusal(400);
  await press("Save", dialog);
  await dialog.getByRole("alert").waitFor();
  await fill({ "Date format": "dmy" });
  await submit("Save");
  const { sources } = await admin.sources.listSources({ project });
  expect(sources.find(({ name }) => name === "theirs")).toMatchObject({
    ...kept,
    principal: "engineer@example.com",
    read: { ...read, dateFormat: "dmy" },
  });
});

test("Publish starts from what is set, and a table is unpublished from its schema's publication", async () => {
  const whole = await newTable("whole");
  await admin.policies.setPolicy({ ...whole, masks: [blank("ssn")] });
  await admin.delta.publishDelta({ ...whole, copy: CopyChoice.WHOLE });
  await admin.query("CREATE SCHEMA open");
  await admin.query("CREATE TABLE open.one AS SELECT 1 AS n");
  await admin.waitForJob(String((await admin.delta.publishDelta({ project, schema: "open" })).job?.id));
  const { page, press, typed, submit, see } = await open("/browse/lake/main/whole/publish");
  await press("Publish as Delta");
  expect(await typed("The copy holds")).toBe(String(CopyChoice.WHOLE));

  await page.goto("/browse/lake/open/one/publish");
  await press("Unpublish");
  await see("with its 1 Delta version,");
  await submit("Unpublish");
  await see("Not published, though its schema is.");
});

test("a rotation keeps its lifetime, can't be left halfway, and shows a working profile after a lost answer", async () => {
  const share = { project, share: "weekly" };
  await admin.shares.createShare({ project, name: "weekly" });
  const { profile } = await admin.shares.createRecipient({ ...share, label: "acme", lifetimeSeconds: 7 * 86_400 });
  const { page, dialog, button, press, typed, submit, see, expectOutage } = await open("/manage/shares/weekly");
  await press("Rotate");
  expect(await typed("Days until it expires")).toBe("7");
  expectOutage();
  await loseAnswer(page, "*:rotate");
  await press("Rotate", dialog);
  await see("Trying again here won't do it twice");

  const { held } = await holdRequest(page, /:rotate$/);
  await press("Rotate", dialog);
  const release = await held;
  expect([await button("Cancel").isDisabled(), await button("Close").isDisabled()]).toEqual([true, true]);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Escape");
  await page.mouse.click(5, 5);
  await release();
  const rotated = await dialog.locator("pre").innerText();
  await page.keyboard.press("Escape");
  await submit("Done");

  const statusWith = async (text: string) => (await recipientWith(text, "weekly").ask("/shares")).status;
  expect([await statusWith(profile), await statusWith(rotated)]).toEqual([401, 200]);
  expect((Date.parse(JSON.parse(rotated).expirationTime) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
  expect((await admin.audit.listAuditRecords({ action: "lakehouse.recipient.rotate" })).records).toHaveLength(1);
});

test("an import adds nothing to a table that was made meanwhile, and lands once however it is repeated", async () => {
  const { page, dialog, button, press, fill, typed, chooseFile, submit, see, expectRefusal, expectOutage } =
    await open("/browse/lake/main");
  await press("Table from a file");
  await chooseFile("Clientèle.csv", "id,city\n1,Rome\n2,Oslo\n");
  await see("2 rows and 2 columns can be imported");
  expect(await typed("Table name")).toBe("clientele");
  await admin.query("CREATE TABLE main.clientele (theirs INTEGER)");
  expectRefusal(409);
  await press("Import", dialog);
  await see("A table has this name");
  expect(await admin.query("FROM main.clientele")).toMatchObject({ columns: [{ name: "theirs" }], rows: [] });

  await fill({ "Table name": "clients" });
  expectOutage();
  await loseAnswer(page, "*/v1/imports*");
  await clickTwice(button("Import", dialog));
  await see("No answer came");
  await submit("Import");
  await see("Imported 2 rows.");
  expect(await count("clients")).toBe(2);
});

test("a double click sends a file and creates a user once, and a duplicate loads only after a question", async () => {
  await admin.layouts.setLayout({ project, layout: { layers: [{ name: "raw", raw: true }] } });
  await admin.query("CREATE SCHEMA raw");
  await admin.sources.setSource({ project, name: "daily", source: { schema: "raw", table: "daily" } });
  const rowsLoaded = async () => (await admin.query("FROM raw.daily")).rows.length;
  const { page, dialog, button, row, press, go, fill, chooseFile, submit, see } = await open("/manage/users");
  await press("New user");
  await fill({ Name: "twice@example.com" });
  // A second request would be refused, which the browser logs.
  await clickTwice(button("Create", dialog));
  await row("twice@example.com").waitFor();

  for (const state of ["loaded", "duplicate"]) {
    await go("Sources");
    await press("Send a file", row("daily"));
    await chooseFile("day.csv", "id,city\n1,Rome\n2,Oslo\n");
    await clickTwice(button("Send", dialog));
    await page.getByText(state, { exact: true }).waitFor();
  }
  expect((await admin.loads.listLoads({ project, source: "daily" })).loads).toHaveLength(2);

  await press("Load it anyway");
  await see("Its 2 rows will be added a second time to raw.daily.");
  expect(await rowsLoaded()).toBe(2);
  await submit("Load it");
  await press("Retract");
  await see("This deletes its 2 rows from raw.daily.");
  expect(await rowsLoaded()).toBe(4);
  await submit("Retract");
  expect(await rowsLoaded()).toBe(2);
});

test("a row's dialog keeps its text through a lost connection, and through the loss of its row", async () => {
  await admin.policies.setTagPolicy({ project, tag: "frail", filter: "true" });
  const { page, dialog, row, press, fill, typed, submit, see, expectRefusal, expectOutage } =
    await open("/manage/tag-policies");
  await press("Edit", row("frail"));
  await fill({ "Row filter": "1 < 2" });
  expectOutage();
  await page.context().setOffline(true);
  await press("Save", dialog);
  // The list behind it has failed to load again.
  await page.locator(".page").getByText("No answer came").waitFor();
  expect(await typed("Row filter")).toBe("1 < 2");

  await page.context().setOffline(false);
  await admin.policies.deleteTagPolicy({ project, tag: "frail" });
  expectRefusal(409);
  await press("Save", dialog);
  await see("It was deleted after you opened it");
  await page.locator(".page").getByText("frail").waitFor({ state: "detached" });
  await press("Keep my changes");
  await submit("Save");
  await row("frail").getByText("1 < 2").waitFor();
});

test("a policy shows what it reaches, and what it holds is released and taken back", async () => {
  await newTable("paid");
  await admin.query("CREATE TABLE main.paid_total AS SELECT sum(pay) AS total FROM main.paid");
  const held = async () => (await admin.releases.listHeldTables({ project })).tables.map(({ table }) => table);
  const { page, press, fill, submit, see, row, inspect } = await open("/browse/lake/main/paid/security");
  await press("Add a policy");
  await fill({ "Row filter": "pay > 10" });
  await press("Check what it reaches");
  await see("Held until released: main.paid_total.");
  await inspect("security dry run");
  expect(await held()).toEqual([]);
  await submit("Save");
  await see("It reaches 1 derived table.");
  await page.getByRole("table", { name: "Held tables" }).getByText("main.paid_total").waitFor();

  await page.goto("/browse/lake/main/paid_total/security");
  await press("Release", row("pay > 10").filter({ hasText: "main.paid" }));
  await submit("Release");
  expect(await held()).toEqual([]);
  await press("Take back");
  await submit("Take back");
  await see("Held: the filter can't be applied");
  await inspect("security inherited");

  await page.getByRole("link", { name: "Lineage", exact: true }).click();
  await row("main.paid.pay").getByText("computed").waitFor();
});
