/** `lakehouse dev --demo`: fills a lake through its public API, as its first administrator. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient, type LakehouseClient, LakehouseClientError } from "@lakehouse/client";
import { MaskKind, Privilege } from "@lakehouse/proto/v1";
import { demoSchema as schema, shopStatements } from "./shop.ts";

const project = "lake";

const users = [
  { role: "analyst", group: "analysts", sees: "reads Europe's customers and their orders, with emails masked" },
  { role: "engineer", group: "engineers", sees: "reads and writes all of it" },
  { role: "auditor", auditor: true, sees: "reads the audit trail, and no table" },
];

const emailOf = (role: string) => `${role}@example.com`;

/**
 * Gives what to tell the user. The folder of tokens appears last, so a fill that was cut short is finished by the next,
 * and one that ended is never repeated over what the user has changed since.
 */
export async function fillDemo(url: string, dir: string): Promise<string> {
  const tokens = join(dir, "demo");
  if (!existsSync(tokens)) {
    const lake = createClient({ url, token: (await readFile(join(dir, "admin.token"), "utf8")).trim() });
    for (const sql of shopStatements) await lake.query(sql);
    await addUsers(lake);
    await addRules(lake);
    await writeTokens(lake, tokens);
  }
  return [
    `The schema "${schema}" holds sample data. Its users' tokens are in ${tokens}:`,
    ...users.map(({ role, sees }) => `  ${emailOf(role).padEnd(22)}${sees}`),
    "",
  ].join("\n");
}

function ignoreExisting(error: unknown): void {
  if (!(error instanceof LakehouseClientError && error.reason === "ALREADY_EXISTS")) throw error;
}

async function addUsers({ identity }: LakehouseClient): Promise<void> {
  for (const { role, group, auditor } of users) {
    await identity.createPrincipal({ name: emailOf(role), auditor, defaultSchema: schema }).catch(ignoreExisting);
    if (!group) continue;
    await identity.createGroup({ name: group }).catch(ignoreExisting);
    await identity.addGroupMember({ group, principal: emailOf(role) });
  }
}

/** Policies come before grants, so that nobody ever reads unfiltered. */
async function addRules({ policies, projects }: LakehouseClient): Promise<void> {
  const exemptGroups = ["engineers"];
  const filters = {
    customers: "region = 'Europe'",
    orders: `customer_id IN (SELECT id FROM ${schema}.customers WHERE region = 'Europe')`,
  };
  for (const [table, filter] of Object.entries(filters))
    await policies.setPolicy({ project, schema, table, filter, exemptGroups });
  await policies.setTagPolicy({ project, tag: "demo_pii", mask: { kind: MaskKind.DIGEST }, exemptGroups });
  await policies.setTag({ project, schema, table: "customers", column: "email", tag: "demo_pii" });
  await projects.createGrant({ project, schema, privilege: Privilege.READ, grantee: "group:analysts" });
  await projects.createGrant({ project, schema, privilege: Privilege.WRITE, grantee: "group:engineers" });
}

async function writeTokens({ identity }: LakehouseClient, folder: string): Promise<void> {
  const draft = `${folder}.draft`;
  await mkdir(draft, { recursive: true, mode: 0o700 });
  for (const { role } of users) {
    const { secret } = await identity.createToken({ principal: emailOf(role), label: "demo" });
    await writeFile(join(draft, `${role}.token`), `${secret}\n`, { mode: 0o600 });
  }
  await rename(draft, folder);
}
