/** A screen says only what is so, and offers only what its user may do. */
import { FileFormat, MaskKind, Privilege } from "@lakehouse/proto/v1";
import { afterAll, expect, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { gridRow, visit } from "./browser.ts";

const lake = await startLake();
afterAll(() => lake.stop());

const { admin } = lake;
const project = "lake";
const schema = "hr";
const staff = { project, schema, table: "staff" };
const open = (path: string, token = lake.adminToken) => visit(lake, path, token);

const owner = await lake.user("owner@example.com");
const reader = await lake.user("reader@example.com");
const auditor = await lake.user("auditor@example.com");
await admin.identity.updatePrincipal({ name: "auditor@example.com", auditor: true });
for (const privilege of [Privilege.CREATE_SCHEMA, Privilege.SHARE])
  await admin.projects.createGrant({ project, privilege, grantee: "owner@example.com" });
const { client: own } = owner;
await own.query("CREATE SCHEMA hr");
await own.query("CREATE TABLE hr.staff AS FROM (VALUES ('Ana', 10, 'a1'), ('Bo', 20, 'b2')) t(name, pay, ssn)");
await own.policies.setTag({ project, schema, tag: "internal" });
await own.sources.setSource({
  project,
  name: "feed",
  source: { schema, table: "fed", columns: [{ name: "n", type: "INTEGER" }] },
});
await own.shares.createShare({ project, name: "partners" });
await own.shares.setSharedTable({
  ...staff,
  share: "partners",
  filter: "pay > 10",
  masks: [{ column: "pay", kind: MaskKind.BLANK }],
});
await own.shares.createRecipient({ project, share: "partners", label: "acme" });

async function newView(name: string, sql: string) {
  const { job } = await own.materializedViews.createMaterializedView({ project, schema, name, sql });
  await own.waitForJob(String(job?.id));
  return { project, schema, name };
}

test("Security shows the rules of tags and every reader, and a second preview is fresh", async () => {
  await admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.DIGEST } });
  await own.policies.setTag({ ...staff, column: "ssn", tag: "pii" });
  await own.query("CREATE VIEW hr.names AS SELECT name FROM hr.staff");
  const toReader = { project, schema, privilege: Privilege.READ, grantee: "reader@example.com" };
  await own.projects.createGrant({ ...toReader, table: "names" });

  const { page, row, press, submit, see, inspect } = await open("/browse/lake/hr/staff/security", owner.token);
  await see("ssn: digest");
  await see("internal on its schema");
  await row("reader@example.com").getByText("Through the view hr.names").waitFor();
  await row("acme").getByText("Through the share partners").waitFor();
  await see("No grants");
  await inspect("security");
  await press("Add a policy");
  await see("but a tag's policy still may");
  await submit("Cancel");

  await own.projects.createGrant({ ...toReader, table: "staff" });
  await page.getByLabel("User to preview as").fill("reader@example.com");
  await press("Preview");
  expect((await gridRow(page, 1))[0]).toBe("Ana");
  await own.policies.setPolicy({ ...staff, filter: "name = 'Bo'" });
  await press("Preview");
  await expect.poll(async () => (await gridRow(page, 1))[0]).toBe("Bo");

  await page.getByRole("navigation", { name: "Above this page" }).getByRole("link", { name: "hr" }).click();
  await page.getByText("internal", { exact: true }).waitFor();
});

test("names are trimmed and never split at a space, and warnings stay and stack", async () => {
  const { page, dialog, press, fill, submit, see, expectRefusal } = await open("/browse/lake/hr", owner.token);
  await page.clock.install();
  await press("New table");
  await fill({ Name: "notes", "Name of column 1": "body " });
  await submit("Create");
  expect((await own.query("FROM hr.notes")).columns).toMatchObject([{ name: "body" }]);

  await see(/Tags on its schema\s*internal/);
  await press("Describe body");
  await fill({ Tags: "personal data" });
  expectRefusal(400);
  await press("Save", dialog);
  await see(`"personal data" can't name a tag`);
  await fill({ Tags: "first, second" });
  await submit("Save");
  await page.clock.fastForward(60_000);
  await press("Describe body");
  await fill({ Tags: "first" });
  await see("Saving removes 1 tag (second)");
  await submit("Cancel");
  expect(await page.locator(".toast").allInnerTexts()).toEqual([
    expect.stringContaining('"first" has no policy'),
    expect.stringContaining('"second" has no policy'),
  ]);
  await page.getByRole("button", { name: "Dismiss" }).first().click();
  expect(await page.locator(".toast").count()).toBe(1);
});

test("the audit trail finds a refusal by its table, however that is typed, and marks an export", async () => {
  await own.query("CREATE TABLE hr.secrets AS SELECT 1 AS n");
  await expect(reader.client.query("FROM hr.secrets")).rejects.toMatchObject({ code: "NOT_FOUND" });
  await Array.fromAsync(
    (await own.statements.downloadResult({ sql: "SELECT n FROM hr.secrets", format: FileFormat.CSV })).data,
  );
  const { page, row, inspect } = await open("/manage/audit", auditor.token);
  await page.getByLabel("Table", { exact: true }).fill(" HR.Secrets ");
  await page.getByLabel("Action").fill(" Statement ");
  await expect.poll(() => page.getByRole("row").count()).toBe(4);
  await row("reader@example.com").getByText("refused").waitFor();
  await inspect("audit of a table");
  await page.getByLabel("Kind").selectOption("Exports only");
  await expect.poll(() => page.getByRole("row").count()).toBe(2);
  await row("SELECT n FROM hr.secrets").getByText("export as csv").waitFor();
});

test("a view that is stale or has failed says so, in the list and on its page", async () => {
  await own.query("CREATE TABLE hr.figures AS SELECT '1' AS n");
  const view = await newView("total", "SELECT sum(n::INTEGER) AS n FROM hr.figures");
  await own.query("INSERT INTO hr.figures VALUES ('many')");
  const { page, row, see, inspect } = await open("/browse/lake/hr/total", owner.token);
  await see("It is stale.");
  await page.goto("/manage/views");
  await row("hr.total").getByText("rebuilt").waitFor();
  await own.materializedViews.refreshMaterializedView(view);
  await row("hr.total").getByText("failed", { exact: true }).waitFor();
  await row("hr.total").getByRole("link").click();
  await see("Its last refresh failed.");
  await inspect("failed view");
});

test("a refused load counts its bad rows, and its hint names the source's fields", async () => {
  const text = `n\n${"x\n".repeat(100)}`;
  const { load } = await own.loads.uploadDrop(
    { project, source: "feed", fileName: "bad.csv", noWait: true },
    Buffer.from(text),
  );
  const { page, row, press, go, typed, see } = await open(`/manage/loads/${load?.id}`, owner.token);
  await see("It has 100 bad rows");
  await see("“Missing values”");
  expect(await page.getByRole("main").innerText()).not.toMatch(/ --[a-z]|`lakehouse /);
  await go("Sources");
  await press("Edit", row("feed"));
  expect(await typed("Missing values")).toBe("");
});

test("a table's history names a restore, and a past version's result is labelled with that version", async () => {
  const { snapshotId } = await own.query("CREATE TABLE hr.past AS SELECT 1 AS n");
  await own.query("UPDATE hr.past SET n = 2");
  await own.query(`RESTORE TABLE hr.past TO VERSION ${snapshotId}`);
  const { page, row, press } = await open("/browse/lake/hr/past/history", owner.token);
  await row("restore").waitFor();
  await press(`Version ${snapshotId}`);
  expect(await page.locator("output").innerText()).toMatch(new RegExp(`reads version ${snapshotId}$`));
});

test("an administrator sees that a share is governed, and the list flags a broken filter", async () => {
  await own.query("CREATE TABLE hr.brittle AS SELECT 1 AS a, 2 AS b");
  await own.shares.createShare({ project, name: "broken" });
  await own.shares.setSharedTable({ project, schema, table: "brittle", share: "broken", filter: "b > 0" });
  await own.query("ALTER TABLE hr.brittle DROP b");
  const { row } = await open("/manage/shares");
  await row("broken").getByText("failing").waitFor();
  await row("partners").getByRole("link").click();
  expect(await row("hr.staff").innerText()).toMatch(/Filtered\s.*pay/);
});

test("an auditor, and an owner with a read-only token, are offered no change on any screen", async () => {
  await newView("plain", "SELECT 1 AS n");
  await admin.secrets.setSecret({ name: "keys", values: { access_key_id: "a", secret_access_key: "b" } });
  await admin.mounts.setRemote({
    project,
    name: "far",
    storage: { location: "s3://far/away", endpoint: lake.url, secret: "keys" },
  });
  await own.waitForJob(String((await own.delta.publishDelta({ project, schema, table: "plain" })).job?.id));
  const { secret } = await own.identity.createToken({ readOnly: true });
  const harmless = /^(Details|Older|Newer|Query|Preview|Version \d+)$/;

  for (const token of [auditor.token, secret]) {
    const { page, button } = await open("/manage/history", token);
    /** Follows each link, and requires that the page it leads to offers nothing. */
    async function walk(navigation: string): Promise<void> {
      const links = page.getByRole("navigation", { name: navigation }).getByRole("link");
      await links.first().waitFor();
      // Anyone but a read-only token may make and revoke their own tokens.
      for (const link of await links.filter({ hasNotText: token === secret ? undefined : "Tokens" }).all()) {
        await link.click();
        await page.locator(".loading").first().waitFor({ state: "detached" });
        const offered = await page
          .locator(".page")
          .locator("button, [type=checkbox]")
          .evaluateAll((all) => all.map((it) => it.ariaLabel ?? (it.textContent || it.type)));
        expect(
          offered.filter((name) => !harmless.test(name)),
          await link.innerText(),
        ).toEqual([]);
      }
    }
    await walk("Manage");
    if (token !== secret) continue;
    for (const table of ["staff", "plain"]) {
      await page.goto(`/browse/lake/hr/${table}`);
      await walk("About this table");
    }
    await page.goto("/browse/lake/hr");
    await page.getByText("internal", { exact: true }).waitFor();
    expect(await page.locator(".page").getByRole("button").count()).toBe(0);
    await page.goto("/query#sql=SELECT+1");
    await button("More").click();
    expect(await page.getByRole("button", { name: /^Save( as view)?$/ }).count()).toBe(0);
  }
});
