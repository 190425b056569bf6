/** The upgrade from 0.1.0, on a lake that is put back to what that release knew: a trail, and no lineage. */
import { createClient } from "@lakehouse/client";
import { MaskKind, PrincipalKind, Privilege } from "@lakehouse/proto/v1";
import { expect, onTestFinished, test } from "vitest";
import { finished } from "../e2e/harness/backups.ts";
import { startLake } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";

const project = "lake";

test("earlier tables and their versions are protected, and a writer that was narrowed goes on", async () => {
  const lake = await startLake();
  onTestFinished(() => lake.stop());
  const { admin } = lake;
  const run = (...statements: string[]) => Array.fromAsync(statements, (sql) => admin.query(sql));
  const ana = (await lake.user("ana@example.com")).client;
  await admin.identity.createPrincipal({ name: "etl", kind: PrincipalKind.SERVICE_ACCOUNT });
  const etl = createClient({ url: lake.url, token: (await admin.identity.createToken({ principal: "etl" })).secret });
  const rows = async (sql: string, as = ana) => (await as.query(sql)).rows;
  await run(
    "CREATE SCHEMA s",
    "CREATE TABLE s.people AS FROM (VALUES (1, 'a@x', 'eu'), (2, 'b@x', 'us')) t(id, email, region)",
    "CREATE TABLE s.stage__dbt_tmp AS SELECT id, email AS mail, region FROM s.people",
    "ALTER TABLE s.stage__dbt_tmp RENAME TO stage",
    "CREATE TABLE s.filled (id INTEGER, address VARCHAR, area VARCHAR)",
  );
  const { snapshotId } = await admin.query("INSERT INTO s.filled FROM s.stage WHERE id > ?", { parameters: [0] });
  await run("ALTER TABLE s.filled RENAME address TO contact", "CREATE TABLE s.lost AS FROM s.stage");
  await run("CREATE TABLE s.emptied AS FROM s.people", "TRUNCATE s.emptied");
  const view = { project, schema: "s", name: "mails", sql: "SELECT mail, region FROM s.stage" };
  finished(await admin.waitForJob(String((await admin.materializedViews.createMaterializedView(view)).job?.id)));
  await admin.projects.createGrant({ project, schema: "s", privilege: Privilege.READ, grantee: "ana@example.com" });
  await admin.projects.createGrant({ project, schema: "s", privilege: Privilege.WRITE, grantee: "etl" });
  await etl.query("CREATE TABLE s.early AS FROM s.people");
  const masks = [{ column: "email", kind: MaskKind.BLANK }];
  await admin.policies.setPolicy({ project, schema: "s", table: "people", filter: "region = 'eu'", masks });
  await askPostgres(
    lake.controlUrl,
    "UPDATE catalog.principals SET accepts_narrowed = true WHERE name = 'etl'; UPDATE catalog.governance_counter SET version = version + 1",
  );
  await etl.query("CREATE TABLE s.shown AS SELECT count(*)::INTEGER AS n FROM s.people");
  await admin.query("DESCRIBE HISTORY s.shown");

  await askPostgres(
    lake.controlUrl,
    `SET LOCAL lakehouse.expiring = 'on';
     UPDATE catalog.governance_counter SET version = version + 1;
     DELETE FROM catalog.audit_records WHERE tables_written && '{s.lost,s.mails}';
     DELETE FROM catalog.table_versions WHERE snapshot_id = ${snapshotId};
     DELETE FROM catalog.table_lineages;
     UPDATE catalog.principals SET accepts_narrowed = false;
     UPDATE catalog.projects SET traced_id = 0`,
  );
  const report = async () => (await lake.cli(["upgrade-report", "--format", "json"])).stdout;
  await expect
    .poll(() => admin.upgrades.listUpgradedTables({ project }), { timeout: 60_000 })
    .toMatchObject({
      tables: [
        { table: "early", maskedColumns: ["email"], filtered: true, traced: true },
        { table: "filled", maskedColumns: ["contact"], filtered: true, traced: true },
        { table: "lost", maskedColumns: ["id", "mail", "region"], held: true, traced: false },
        { table: "mails", maskedColumns: ["mail"], filtered: true, traced: true },
        { table: "stage", maskedColumns: ["mail"], filtered: true, traced: true },
      ],
    });
  expect(await report()).toContain("contact");
  expect((await ana.upgrades.listUpgradedTables({ project })).tables).toEqual([]);
  for (const table of ["early", "stage", "filled", `filled AT (VERSION => ${snapshotId})`])
    expect(await rows(`FROM s.${table}`), table).toEqual([[1, null, "eu"]]);
  await expect(rows("FROM s.lost")).rejects.toMatchObject({ reason: "TABLE_HELD" });
  await etl.query("INSERT INTO s.shown SELECT count(*) FROM s.people");
  expect(await rows("FROM s.shown", etl)).toEqual([[1], [1]]);
});
