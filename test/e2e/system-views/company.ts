/** A lake in use, with a caller in each role and something in each system view that most of them may not see. */
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { MaskKind, PrincipalKind, Privilege } from "@lakehouse/proto/v1";
import type { Lake } from "../harness/lake.ts";

export const roles = [
  "administrator",
  "auditor",
  "owner",
  "writer",
  "reader",
  "filtered",
  "viewer",
  "outsider",
] as const;

export type Company = Record<(typeof roles)[number] | "robot", LakehouseClient>;

export async function setUpCompany(lake: Lake): Promise<Company> {
  const { admin } = lake;
  const project = "lake";
  const users = await Array.fromAsync(roles, async (role) => [role, (await lake.user(`${role}@example.com`)).client]);
  await admin.identity.createPrincipal({ name: "robot", kind: PrincipalKind.SERVICE_ACCOUNT });
  const { secret: token } = await admin.identity.createToken({ principal: "robot", readOnly: true });
  const company: Company = { ...Object.fromEntries(users), robot: createClient({ url: lake.url, token }) };
  const { owner, writer, reader, filtered, viewer, outsider } = company;
  await admin.identity.updatePrincipal({ name: "administrator@example.com", administrator: true });
  await admin.identity.updatePrincipal({ name: "auditor@example.com", auditor: true });
  await admin.identity.createGroup({ name: "staff" });
  for (const principal of ["writer@example.com", "reader@example.com", "robot"])
    await admin.identity.addGroupMember({ group: "staff", principal });
  for (const grantee of ["owner@example.com", "reader@example.com"])
    await admin.projects.createGrant({ project, privilege: Privilege.CREATE_SCHEMA, grantee });
  const exemptGroups = ["staff"];
  await admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.DIGEST }, exemptGroups });

  const hr = { project, schema: "hr" };
  await owner.query("CREATE SCHEMA hr");
  for (const [table, rows] of Object.entries({
    people: "id,email,salary\n1,a@b.c,9\n2,d@e.f,8\n",
    secret: "id,word\n1,hush\n",
  }))
    await owner.imports.importFile({ ...hr, table, fileName: `${table}.csv` }, Buffer.from(rows));
  await owner.query("CREATE VIEW hr.words AS SELECT word FROM hr.secret");
  await owner.query(
    "CREATE TABLE hr.pay AS SELECT id, salary * 2 AS twice, word FROM hr.people JOIN hr.secret USING (id)",
  );
  const grants = [
    [Privilege.WRITE, "people", "writer@example.com"],
    [Privilege.READ, "people", "group:staff"],
    [Privilege.READ, "pay", "group:staff"],
    [Privilege.READ, "people", "filtered@example.com"],
    [Privilege.READ, "words", "viewer@example.com"],
  ] as const;
  for (const [privilege, table, grantee] of grants)
    await owner.projects.createGrant({ ...hr, table, privilege, grantee });
  await owner.policies.setTag({ ...hr, table: "people", column: "email", tag: "pii" });
  await owner.policies.setTag({ ...hr, table: "secret", tag: "classified" });
  const masks = [{ column: "salary", expression: "@value // 5" }];
  await owner.policies.setPolicy({
    ...hr,
    table: "people",
    filter: "id IN (SELECT id FROM hr.secret)",
    masks,
    exemptGroups,
  });

  await owner.query("ALTER TABLE hr.secret SET ROW FILTER (word <> 'unsaid')");
  await reader.query("CREATE SCHEMA own");
  await reader.query("CREATE TABLE own.copy AS SELECT email AS address FROM hr.people", { label: "model" });
  await writer.transaction((transaction) => transaction.query("INSERT INTO hr.people (id) VALUES (3)"));
  await filtered.query("SELECT email FROM hr.people");
  await viewer.query("FROM hr.words");
  await company.robot.query("SELECT sum(twice) FROM hr.pay");
  const failing = [
    owner.query("ALTER TABLE hr.secret SET ROW FILTER (unsaid)"),
    owner.query("SELECT word::INT FROM hr.secret"),
    outsider.query("FROM hr.secret"),
  ];
  await Promise.allSettled(failing);
  for (const [client, table] of [
    [owner, "secret"],
    [writer, "people"],
  ] as const)
    for (const { id } of (await client.maintenance.maintain({ ...hr, table })).jobs) await client.waitForJob(id);
  for (const client of [owner, viewer]) await client.session();

  await admin.projects.createProject({ name: "other" });
  await admin.query("SELECT 'elsewhere'", { project: "other" });
  await admin.session({ project: "other" });
  return company;
}
