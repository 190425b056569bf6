/** What a policy's keeper is told, and does about it from the CLI. */
import type { LakehouseClient } from "@lakehouse/client";
import { PrincipalKind, Privilege } from "@lakehouse/proto/v1";
import { afterAll, beforeAll, expect, test } from "vitest";
import { borrowLake } from "../harness/borrowed-lake.ts";
import type { Lake } from "../harness/lake.ts";

const project = "lake";
const people = { project, schema: "kept", table: "people" };
const builderName = "steering-builder@example.com";
let lake: Lake;
let keeper: Awaited<ReturnType<Lake["user"]>>;
let builder: LakehouseClient;

beforeAll(async () => {
  lake = await borrowLake();
  keeper = await lake.user("steering-keeper@example.com");
  builder = (await lake.user(builderName)).client;
  for (const grantee of ["steering-keeper@example.com", builderName])
    await lake.admin.projects.createGrant({ project, privilege: Privilege.CREATE_SCHEMA, grantee });
  await lake.admin.identity.createGroup({ name: "steering" });
  await lake.admin.identity.addGroupMember({ group: "steering", principal: builderName });
  await keeper.client.query("CREATE SCHEMA kept");
  await keeper.client.query("CREATE TABLE kept.people AS SELECT range::INT AS id FROM range(3)");
  await keeper.client.projects.createGrant({ ...people, privilege: Privilege.READ, grantee: builderName });
  await builder.query("CREATE SCHEMA built");
  await builder.query("CREATE TABLE built.total AS SELECT count(*) AS n FROM kept.people");
});
afterAll(async () => {
  await builder.query("DROP SCHEMA built CASCADE");
  await keeper.client.query("DROP SCHEMA kept CASCADE");
  await lake.stop();
});

const cli = (...args: string[]) => lake.cli([...args, "--format", "csv"], { token: keeper.token });

async function eventsFor(client: LakehouseClient, ...types: string[]) {
  const found = [];
  for (let page = { more: true, cursor: "" }; page.more; ) {
    const next = await client.events.readEvents({ types, after: page.cursor });
    found.push(...next.events);
    page = next;
  }
  return found.map(({ type, data }) => `${type} ${data?.derivedTable ?? data?.table}`);
}

test("a dry run lists the writers that a policy would stop", async () => {
  const { identity } = lake.admin;
  for (const name of ["steering-stopped", "steering-accepting", "steering-reading"]) {
    await identity.createPrincipal({ name, kind: PrincipalKind.SERVICE_ACCOUNT });
    const privilege = name === "steering-reading" ? Privilege.READ : Privilege.WRITE;
    await builder.projects.createGrant({ project, schema: "built", privilege, grantee: name });
  }
  await identity.updatePrincipal({ name: "steering-accepting", acceptsNarrowed: true });
  const view = { project, schema: "built", name: "ids" };
  await builder.materializedViews.createMaterializedView({ ...view, sql: "FROM kept.people" });
  await expect.poll(async () => (await builder.query("FROM built.ids")).rows.length).toBe(3);

  const { stdout, stderr } = await cli("policy", "set", "kept.people", "--filter", "id > 0", "--dry-run");
  expect(stdout).toMatch(/built,ids,true,false.*\s+built,total,false,true/);
  expect(stderr).toContain("It would stop the service account steering-stopped, the materialized view built.ids.");
  expect((await keeper.client.policies.getPolicy(people)).policies).toEqual([]);
  const exempting = { ...people, filter: "id > 0", exemptGroups: ["steering"], dryRun: true };
  expect((await keeper.client.policies.setPolicy(exempting)).impact?.writers).toMatchObject([
    { name: "steering-stopped" },
  ]);
});

test("a keeper is told of each hold and lapse once, and releases from the CLI", async () => {
  const policy = { ...people, filter: "id > 0", exemptGroups: ["steering"] };
  await keeper.client.policies.setPolicy(policy);
  await keeper.client.policies.setPolicy({ ...policy, filter: "id > 1" });
  for (const table of ["total", "top"])
    await builder.query(`CREATE OR REPLACE TABLE built.${table} AS SELECT max(id) AS n FROM kept.people`);
  expect((await cli("policy", "held")).stdout).toMatch(/built,top,kept.people,\s+built,total,kept.people/);
  expect((await cli("lineage", "kept.people.id")).stdout).toContain("dependent,id,built.top,n,computed,true");
  expect((await cli("policy", "release", "built.top")).stdout).toContain("built,top,,kept.people");
  await builder.query("CREATE OR REPLACE TABLE built.top AS SELECT count(*) AS n FROM kept.people GROUP BY id % 2");

  const types = ["lakehouse.policy", "lakehouse.release"];
  await expect
    .poll(() => eventsFor(keeper.client, ...types))
    .toEqual([
      "lakehouse.policy.held built.total",
      "lakehouse.policy.held built.top",
      "lakehouse.release.lapsed built.top",
      "lakehouse.policy.held built.top",
    ]);
  expect(await eventsFor(builder, ...types)).toEqual([]);

  await keeper.client.releases.createRelease({ project, schema: "built", table: "total" });
  expect((await cli("policy", "unrelease", "built.total")).stdout).toContain("built,total,,kept.people");
  expect((await cli("policy", "releases")).stdout).not.toContain("built");
});

test("an owner whom an inherited filter restricts gets no event that counts rows", async () => {
  const refreshes = () => eventsFor(builder, "lakehouse.materialized_view");
  await expect.poll(refreshes).not.toEqual([]);
  await keeper.client.policies.setPolicy({ ...people, filter: "id > 0" });
  expect(await refreshes()).toEqual([]);
});
