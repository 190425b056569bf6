/** Packs a lake, with its databases as plain SQL, into an archive, and opens one again. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { findPostgres } from "@lakehouse/postgres/installations";
import { createDatabase } from "@lakehouse/testing";
import { type Lake, startLake, untilReady } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { startServer } from "../e2e/harness/programs.ts";

export interface Recording {
  url: string;
  dir: string;
  admin: LakehouseClient;
  administrator: string;
  controlUrl: string;
}

const port = 7390;

/** As plain SQL that any supported Postgres loads, without psql. */
function dump(url: string): string {
  const options = ["--inserts", "--no-owner", "--no-privileges", url];
  const sql = execFileSync(join(String(findPostgres()?.bin), "pg_dump"), options, { maxBuffer: 2 ** 28 }).toString();
  return sql.replace(/^(\\(un)?restrict |SET transaction_timeout).*\n/gm, "");
}

/** No token can be made to last as long as a record must. */
export async function makeTokensLast(controlUrl: string): Promise<void> {
  for (const table of ["tokens", "recipient_tokens"])
    await askPostgres(controlUrl, `UPDATE catalog.${table} SET expires_at = '2999-01-01'`);
}

/** Runs a new lake from the code in `checkout`. `fill` writes `credentials.json`, and names what else is to be kept. */
export async function storeLake(archive: string, checkout: string, fill: (lake: Recording) => Promise<string[]>) {
  const dir = mkdtempSync(join(tmpdir(), "lakehouse-release-"));
  const read = (file: string) => readFileSync(join(dir, file), "utf8");
  const variables = { LAKEHOUSE_BACKUP_LOCATION: join(dir, "backups") };
  const dev = await startServer(["dev", "--dir", dir, "--port", String(port)], variables, "is running at", checkout);
  try {
    const url = `http://127.0.0.1:${port}`;
    await untilReady(url);
    const { passwords } = JSON.parse(read("keys.json"));
    const server = `postgres://postgres:${passwords.superuser}@127.0.0.1:${read("postgres/data/postmaster.pid").split("\n")[3]}`;
    const administrator = read("admin.token").trim();
    const admin = createClient({ url, token: administrator });
    const more = await fill({ url, dir, admin, administrator, controlUrl: `${server}/control` });
    for (const name of ["control", "ducklake"]) writeFileSync(join(dir, `${name}.sql`), dump(`${server}/${name}`));
    await dev.stop();
    const kept = ["keys.json", "credentials.json", "control.sql", "ducklake.sql", "storage", ...more];
    execFileSync("tar", ["-czf", archive, "--numeric-owner", "-C", dir, ...kept]);
  } finally {
    await dev.stop();
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Starts today's code on it. `dir` is where it was unpacked. */
export async function openStoredLake(archive: string): Promise<Lake & { dir: string }> {
  const dir = mkdtempSync(join(tmpdir(), "lakehouse-release-"));
  const read = (file: string) => readFileSync(join(dir, file), "utf8");
  execFileSync("tar", ["-xzf", archive, "-C", dir]);
  const databases = { LAKEHOUSE_DATABASE_URL: await createDatabase(), LAKEHOUSE_DUCKLAKE_URL: await createDatabase() };
  await askPostgres(databases.LAKEHOUSE_DATABASE_URL, read("control.sql"));
  await askPostgres(databases.LAKEHOUSE_DUCKLAKE_URL, read("ducklake.sql"));
  const lake = await startLake({
    environment: { ...databases, LAKEHOUSE_STORAGE_DIR: join(dir, "storage") },
    existing: { dir, adminToken: JSON.parse(read("credentials.json")).administrator },
  });
  return { ...lake, dir, stop: () => lake.stop().then(() => rmSync(dir, { recursive: true, force: true })) };
}
