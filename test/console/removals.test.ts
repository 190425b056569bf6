/** Deleting, disabling and stopping: each says first what will follow. And remotes, whose loss strands the most. */
import { join } from "node:path";
import { JobState, MaskKind, Privilege, RefreshSchedule } from "@lakehouse/proto/v1";
import { createBucket } from "@lakehouse/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { remoteStorage } from "../e2e/harness/remotes.ts";
import { startIceberg } from "../soak/iceberg/servers.ts";
import { visit } from "./browser.ts";

const lake = await startLake();
afterAll(() => lake.stop());

const { admin } = lake;
const project = "lake";
const me = "admin@localhost";
const people = { project, schema: "main", table: "people" };
const open = (path: string, token = lake.adminToken) => visit(lake, path, token);

await admin.query("CREATE TABLE main.people AS FROM (VALUES (1, 'a1'), (2, 'b2')) t(id, ssn)");
await admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: me });

async function newOwner(name: string) {
  const email = `${name}@example.com`;
  const user = await lake.user(email);
  await admin.projects.createGrant({ project, privilege: Privilege.CREATE_SCHEMA, grantee: email });
  await user.client.query(`CREATE SCHEMA ${name}`);
  return user;
}

test("the only administrator's only token is not revoked", async () => {
  const { dialog, row, press, expectRefusal } = await open("/manage/tokens");
  await press("Revoke", row("this session"));
  expectRefusal(400);
  await press("Revoke", dialog);
  await dialog.getByRole("alert").waitFor();
  expect((await admin.identity.getCaller()).principal?.name).toBe(me);
});

test("disabling a user shows what they own, and hands it to an heir", async () => {
  const { client: leaver } = await newOwner("leaver");
  await lake.user("heir@example.com");
  const view = { project, schema: "leaver", name: "totals" };
  await leaver.waitForJob(
    String((await leaver.materializedViews.createMaterializedView({ ...view, sql: "SELECT 1 AS n" })).job?.id),
  );
  const { dialog, row, press, submit, see, inspect } = await open("/manage/users");
  await press("Disable", row("leaver@"));
  await dialog.getByRole("row", { name: /^schema leaver/ }).waitFor();
  await dialog.getByRole("row", { name: /^materialized view leaver.totals/ }).waitFor();
  await dialog.getByLabel("Heir").selectOption("heir@example.com");
  await see("heir@example.com gets 1 schema, 1 table, 1 materialized view.");
  await inspect("disable a user");
  await submit("Disable");
  await expect(leaver.identity.getCaller()).rejects.toMatchObject({ reason: "UNAUTHENTICATED" });
  expect((await admin.materializedViews.getMaterializedView(view)).view?.owner).toBe("heir@example.com");
  expect((await admin.projects.listSchemas({ project })).schemas).toContainEqual(
    expect.objectContaining({ name: "leaver", owner: "heir@example.com" }),
  );
  await press("Enable", row("leaver@"));
  await see("Enabled leaver@example.com.");
});

test("a view's author stops its first build, and another reader of jobs is not offered to", async () => {
  const author = await newOwner("author");
  const auditor = await lake.user("auditor@example.com");
  await admin.identity.updatePrincipal({ name: "auditor@example.com", auditor: true });
  const [own, other] = [
    await open("/manage/jobs?table=author.endless", author.token),
    await open("/manage/users", auditor.token),
  ];
  const { job } = await author.client.materializedViews.createMaterializedView({
    project,
    schema: "author",
    name: "endless",
    sql: "SELECT sum(hash(range)) AS n FROM range(1000000000000)",
    refresh: RefreshSchedule.DAILY,
  });
  await other.go("Jobs");
  await other.row("author.endless").waitFor();
  expect(await other.button("Stop").count()).toBe(0);

  await own.page.reload();
  await own.press("Stop");
  await own.submit("Stop");
  await own.row("author.endless").getByText("cancelled").waitFor();
  expect((await admin.jobs.listJobs({ project, table: "author.endless" })).jobs).toMatchObject([
    { id: job?.id, state: JobState.CANCELLED },
  ]);
});

test("each delete says what depends on it, and then deletes", async () => {
  await admin.identity.createGroup({ name: "payroll" });
  await admin.identity.addGroupMember({ group: "payroll", principal: me });
  await admin.policies.setPolicy({ ...people, filter: "id > 0", exemptGroups: ["payroll"] });
  await admin.policies.setTag({ ...people, column: "ssn", tag: "secret" });
  await admin.policies.setTagPolicy({ project, tag: "secret", mask: { kind: MaskKind.BLANK } });
  await admin.sources.setSource({ project, name: "feed", source: { schema: "main", table: "fed" } });
  const view = { project, schema: "main", name: "kept", sql: "SELECT 1 AS n" };
  await admin.waitForJob(String((await admin.materializedViews.createMaterializedView(view)).job?.id));
  await admin.query("CREATE VIEW main.above AS FROM main.kept");
  const share = { project, share: "partners" };
  await admin.shares.createShare({ project, name: "partners" });
  for (const table of ["people", "kept"]) await admin.shares.setSharedTable({ ...people, ...share, table });
  await admin.shares.createRecipient({ ...share, label: "acme" });

  const { page, row, press, go, submit, see, inspect } = await open("/manage/shares/partners");
  async function remove(name: string, verb: string, ...told: string[]): Promise<void> {
    await press(verb, row(name));
    for (const text of told) await see(text);
    if (name === "payroll") await inspect("delete a group");
    await submit(verb);
    await row(name).waitFor({ state: "detached" });
  }
  await remove("main.kept", "Remove", "the share's 1 recipient.");
  await go("Shares");
  await page.getByRole("row", { name: `partners ${me} 1 1` }).waitFor();
  await remove("partners", "Delete", "It stops serving 1 table to 1 recipient.", "acme");
  await go("Groups");
  await remove("payroll", "Delete", "its 1 member.", "main.people");
  await go("Tag policies");
  await remove("secret", "Delete", "main.people");
  await go("Sources");
  await remove("feed", "Delete", "Its files are no longer loaded.");
  await go("Materialized views");
  await remove("main.kept", "Delete", "view main.above");

  await page.goto("/browse/lake/main/kept");
  await page.getByText("1 row ·").waitFor();
  await press("Drop");
  await see("brings its 1 row back");
  await see("main.above");
  await page.keyboard.type("main.kept");
  await submit("Drop");
  await expect(admin.query("FROM main.kept")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
});

test("a mount counts only what it can read, and a secret and a remote name what they would strand", async () => {
  const bucket = await createBucket();
  await objectsOf(bucket).put("files/good/a.csv", "station,height\nnorth,12\n");
  const storage = await remoteStorage(lake, bucket, "files");
  await admin.mounts.setRemote({ project, name: "weather", storage });
  await admin.mounts.createMount({ project, schema: "outside", remote: "weather" });
  await admin.mounts.refreshMount({ project, schema: "outside", csv: { good: { skipRows: 0 } } });
  await objectsOf(bucket).put("files/broken/a.parquet", "This is not Parquet.");

  const { page, dialog, row, press, go, fill, typed, submit, see, expectRefusal } = await open("/manage/mounts");
  await press("Refresh");
  await see("outside has 1 dataset, and 1 that can't be read.");
  await press("Dismiss");
  await press("CSV options");
  await dialog.getByLabel("Dataset").selectOption("good");
  expect(await typed("Lines above the table")).toBe("0");
  await submit("Cancel");

  await go("Secrets");
  await press("Replace", row("keys"));
  await see("It is used by the remote weather");
  await fill({ "Value of field 1": "wrong", "Value of field 2": "wrong" });
  await submit("Save");
  await go("Mounts");
  expectRefusal(424);
  await press("Refresh");
  await row("s3://").getByText("failing").waitFor();
  await press("Dismiss");

  await go("Secrets");
  await press("Delete", row("keys"));
  await dialog.getByRole("row", { name: /^remote weather/ }).waitFor();
  await submit("Delete");
  await see("No secrets yet");
  await go("Mounts");
  await press("Delete", row("s3://"));
  await dialog.getByRole("row", { name: /^mount outside/ }).waitFor();
  await submit("Delete");
  await page.getByText("No remotes").waitFor();
});

test("a table is published to Iceberg, replaced only when asked, and mounted back", async () => {
  const bucket = await createBucket();
  const iceberg = await startIceberg(join(lake.folder, "iceberg"), bucket);
  onTestFinished(iceberg.stop);
  const storage = await remoteStorage(lake, bucket, "warehouse");
  await admin.mounts.setRemote({ project, name: "ice", storage, iceberg: { endpoint: iceberg.url } });
  await admin.query("CREATE TABLE main.cities AS FROM (VALUES ('Oslo'), ('Rome')) t(city)");

  const { page, dialog, row, press, fill, submit, see, inspect, expectRefusal } = await open("/manage/mounts");
  await press("Access", row("Iceberg catalog"));
  await dialog.getByLabel("Privilege of grant 1").selectOption("Mount it and publish to it");
  await submit("Save");
  await page.goto("/browse/lake/main/cities/publish");
  await press("Publish to Iceberg");
  await submit("Publish");
  await see("Published 2 rows to ice.");

  await admin.query("INSERT INTO main.cities VALUES ('Lima')");
  await press("Publish to Iceberg");
  expectRefusal(409);
  await press("Publish", dialog);
  await see(/There is already a table main.cities in ice.*which has 3 rows/);
  await inspect("replace in Iceberg");
  await submit("Replace it");

  await page.goto("/manage/mounts");
  await press("Mount", row("Iceberg catalog"));
  await dialog.getByLabel("Namespace").selectOption("main");
  await dialog.getByRole("row", { name: "cities iceberg 1 column" }).waitFor();
  await fill({ "New schema": "frozen" });
  await submit("Mount");
  expect((await admin.query("FROM frozen.cities ORDER BY city")).rows).toEqual([["Lima"], ["Oslo"], ["Rome"]]);
});
