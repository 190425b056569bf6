/** `npm run record-release` stores, in a folder named for this version, what later releases are held to. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { findPostgres } from "@lakehouse/postgres/installations";
import { backUp } from "../e2e/harness/backups.ts";
import { untilReady } from "../e2e/harness/lake.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";
import { repository, startServer } from "../e2e/harness/programs.ts";
import { askLake, fillLake } from "./sample-lake.ts";
import { surface } from "./surface.ts";

const port = 7390;
const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
const release = join(import.meta.dirname, version);

/** As plain SQL that any supported Postgres loads, without psql. */
function dump(url: string): string {
  const options = ["--inserts", "--no-owner", "--no-privileges", url];
  const sql = execFileSync(join(String(findPostgres()?.bin), "pg_dump"), options, { maxBuffer: 2 ** 28 }).toString();
  return sql.replace(/^(\\(un)?restrict |SET transaction_timeout).*\n/gm, "");
}

async function recordLake(dir: string): Promise<void> {
  const read = (file: string) => readFileSync(join(dir, file), "utf8");
  const variables = { LAKEHOUSE_BACKUP_LOCATION: join(dir, "backups") };
  const dev = await startServer(["dev", "--dir", dir, "--port", String(port)], variables, "is running at");
  try {
    const url = `http://127.0.0.1:${port}`;
    await untilReady(url);
    const { passwords } = JSON.parse(read("keys.json"));
    const server = `postgres://postgres:${passwords.superuser}@127.0.0.1:${read("postgres/data/postmaster.pid").split("\n")[3]}`;
    const administrator = read("admin.token").trim();
    const admin = createClient({ url, token: administrator });
    const credentials = { administrator, ...(await fillLake(admin)) };
    // No token can be made to last as long as this record must.
    for (const table of ["tokens", "recipient_tokens"])
      await askPostgres(`${server}/control`, `UPDATE catalog.${table} SET expires_at = '2999-01-01'`);
    const answers = await askLake(url, credentials, join(dir, "scratch"));
    writeFileSync(join(release, "answers.json"), JSON.stringify(answers));
    writeFileSync(join(dir, "credentials.json"), JSON.stringify(credentials));
    renameSync((await backUp(admin)).location, join(dir, "backup"));
    for (const name of ["control", "ducklake"]) writeFileSync(join(dir, `${name}.sql`), dump(`${server}/${name}`));
  } finally {
    await dev.stop();
  }
  const kept = ["keys.json", "credentials.json", "control.sql", "ducklake.sql", "storage", "backup"];
  execFileSync("tar", ["-czf", join(release, "lake.tar.gz"), "--numeric-owner", "-C", dir, ...kept]);
}

// It fails for a version that has been recorded.
mkdirSync(release);
const dir = mkdtempSync(join(tmpdir(), "lakehouse-release-"));
try {
  const image = ["build", "--exclude-source-info", "--path", "proto/lakehouse", "-o", join(release, "protos.binpb.gz")];
  execFileSync("buf", image, { cwd: repository });
  writeFileSync(join(release, "surface.txt"), `${(await surface()).join("\n")}\n`);
  await recordLake(dir);
  execFileSync("biome", ["format", "--write", release], { cwd: repository });
} catch (error) {
  rmSync(release, { recursive: true });
  throw error;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
