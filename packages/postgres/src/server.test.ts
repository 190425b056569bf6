import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createDatabase, temporaryFolder } from "@lakehouse/testing";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "./server.ts";

const password = "p@ss word";
const pidFile = (dir: string) => join(dir, "data/postmaster.pid");
const pidOf = (dir: string) => Number.parseInt(readFileSync(pidFile(dir), "utf8"), 10);

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function start(dir: string) {
  const server = await startPostgres({ dir, password });
  onTestFinished(server.stop);
  return server;
}

async function startWithData(dir: string) {
  const server = await start(dir);
  await query(server.url, "CREATE TABLE kept AS SELECT 42 AS answer");
  return server;
}

const expectData = async ({ url }: { url: string }) => expect(await query(url, "TABLE kept")).toEqual([{ answer: 42 }]);

test("keeps its data under a long path with spaces that only its owner can enter", async () => {
  const closed = temporaryFolder();
  const dir = join(closed, "it's a long name ".repeat(10), "postgres");
  mkdirSync(join(dir, "draft-left-by-a-crash"), { recursive: true });
  await (await startWithData(dir)).stop();
  expect(existsSync(pidFile(dir))).toBe(false);

  const server = await start(dir);
  await expectData(server);
  await expect(query(server.url.replace("word", "wrong"), "SELECT 1")).rejects.toThrow("password authentication");
  expect(statSync(closed).mode & 0o777).toBe(0o700);
  expect(existsSync(join(dir, "draft-left-by-a-crash"))).toBe(false);
});

test("replaces a server that survived, but leaves alone the one of which it is a copy", async () => {
  const [dir, copy] = [join(temporaryFolder(), "pg"), join(temporaryFolder(), "pg")];
  const survivor = await startWithData(dir);
  execFileSync("cp", ["-R", dir, copy]);
  await expectData(await start(copy));
  await expectData(survivor);

  await expectData(await start(dir));
  await survivor.exited;
});

test("recovers from kill -9, sparing the process that now has the pid", async () => {
  const dir = temporaryFolder();
  const killed = await startWithData(join(dir, "pg"));
  process.kill(pidOf(join(dir, "pg")), "SIGKILL");
  await killed.exited;
  const bystander = spawn("sleep", ["600"]);
  onTestFinished(() => void bystander.kill());
  const file = pidFile(join(dir, "pg"));
  writeFileSync(file, readFileSync(file, "utf8").replace(/^\d+/, String(bystander.pid)));

  await expectData(await start(join(dir, "pg")));
  expect(bystander.signalCode).toBeNull();
});

test("stops when its parent is killed", async () => {
  const dir = join(temporaryFolder(), "pg");
  const script = `
    import { startPostgres } from ${JSON.stringify(join(import.meta.dirname, "server.ts"))};
    await startPostgres(${JSON.stringify({ dir, password })});
    console.log("ready");`;
  const parent = spawn(process.execPath, ["--eval", script], { stdio: ["ignore", "pipe", "inherit"] });
  await once(parent.stdout, "data");
  expect(existsSync(pidFile(dir))).toBe(true);
  parent.kill("SIGKILL");
  await expect.poll(() => existsSync(pidFile(dir))).toBe(false);
});

test("names the version that the data needs", async () => {
  const dir = temporaryFolder();
  mkdirSync(join(dir, "data"));
  writeFileSync(join(dir, "data/PG_VERSION"), "99\n");
  await expect(start(dir)).rejects.toThrow("Install Postgres 99");
});

test("a provisioned owner has just the powers that were asked for", async () => {
  const powers = "SELECT rolsuper, rolcreaterole, rolcreatedb FROM pg_roles WHERE rolname = current_user";
  expect(await query(await createDatabase(), powers)).toEqual([
    { rolsuper: false, rolcreaterole: true, rolcreatedb: false },
  ]);
});
