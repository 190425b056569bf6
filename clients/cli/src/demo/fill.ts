/** `lakehouse dev --demo`: fills a lake through its public API, as its first administrator. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient, type LakehouseClient, LakehouseClientError } from "@lakehouse/client";
import { splitStatements } from "@lakehouse/sql";

const schema = "demo";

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
    await addUsers(lake);
    await runScript(lake);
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

async function runScript(lake: LakehouseClient): Promise<void> {
  const { statements } = splitStatements(await readFile(join(import.meta.dirname, "demo.sql"), "utf8"));
  await using session = await lake.session();
  for (const sql of statements) await session.query(sql);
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
