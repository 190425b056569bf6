/** The README's tour, run as it is written, and a `dev` lake's life around it. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createClient } from "@lakehouse/client";
import { freePorts, temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { startLake, storageKinds, untilReady } from "../e2e/harness/lake.ts";
import { openOracle } from "../e2e/harness/oracle.ts";
import { environmentOf, repository, runCommand, startServer, type Variables } from "../e2e/harness/programs.ts";

/** A command goes on over indented lines. */
function tourCommands(): string[] {
  const readme = readFileSync(join(repository, "README.md"), "utf8");
  const [, block = ""] = /# A short tour.*?```sh\n(.*?)```/s.exec(readme) ?? [];
  return block.split(/\n(?! )/).filter((line) => line.trim() && !line.startsWith("#"));
}

/** Runs the commands in one shell. A result's cells are split at the table's gaps, without its heading. */
async function runInShell(commands: string[], variables: Variables) {
  const script = commands.map((command) => `${command}\nprintf '\\037%s\\036' $?`).join("\n");
  const options = { cwd: repository, env: environmentOf(variables) };
  const { stdout } = await promisify(execFile)("sh", ["-c", `exec 2>&1\n${script}`], options);
  return commands.map((command, index) => {
    const [output = "", code] = stdout.split("\x1e")[index]?.split("\x1f") ?? [];
    const lines = output.split("\n").filter((line) => line && !line.startsWith("("));
    return { command, output, code: Number(code), cells: lines.slice(2).map((line) => line.trim().split(/ {2,}/)) };
  });
}

test.each(storageKinds)("the README's tour does what it says on %s storage", async (storage) => {
  const lake = await startLake({ storage });
  onTestFinished(lake.stop);
  const oracle = await openOracle();
  onTestFinished(oracle.close);
  const data = join(repository, "node_modules/vega-datasets/data");
  await oracle.run(`CREATE SCHEMA travel; CREATE TABLE travel.airports AS FROM '${data}/airports.csv';
    CREATE TABLE travel.flights AS FROM '${data}/flights-20k.json'`);
  const expected = async (sql: string) => (await oracle.query(`SELECT COLUMNS(*)::VARCHAR FROM (${sql})`)).rows;

  const variables = { LAKEHOUSE_URL: lake.url, LAKEHOUSE_TOKEN: lake.adminToken, HOME: lake.folder };
  const steps = await runInShell(tourCommands(), variables);
  const cellsOf = (text: string) => steps.filter(({ command }) => command.includes(text)).map(({ cells }) => cells);

  expect(steps.filter(({ code }) => code !== 0)).toMatchObject([
    { command: expect.stringContaining("LAKEHOUSE_TOKEN=$ana"), output: expect.stringContaining("travel.airports") },
  ]);
  const [, joinSql = ""] = steps.find(({ command }) => command.includes("JOIN"))?.command.split('"') ?? [];
  const numeric = (rows: unknown[][] = []) => rows.map(([city, ...figures]) => [city, ...figures.map(Number)]);
  expect(numeric(cellsOf("JOIN")[0])).toEqual(numeric(await expected(joinSql)));
  expect(cellsOf("table history")[0]?.map(([version, , operation]) => [version, operation])).toEqual([
    ["4", "update"],
    ["3", "create"],
  ]);
  expect(cellsOf("min(delay)")).toEqual([[["0"]], await expected("SELECT min(delay) FROM travel.flights")]);
  expect(cellsOf("SELECT count(*)")[1]).toEqual(await expected("SELECT count(*) FROM travel.airports"));
  expect(cellsOf("SELECT iata")).toEqual([
    await expected("SELECT iata, 'NULL', state FROM travel.airports WHERE state = 'HI' ORDER BY iata LIMIT 2"),
  ]);
});

test("a dev lake that is killed amid writes starts again with each acknowledged one, once", async () => {
  const [dir, [port]] = [temporaryFolder(), await freePorts(3)];
  const dev = await startServer(["dev", "--dir", dir, "--port", String(port)], {}, "is running at");
  onTestFinished(async () => void (await dev.stop()));
  const url = `http://127.0.0.1:${port}`;
  const client = createClient({ url, token: readFileSync(join(dir, "admin.token"), "utf8").trim() });
  await client.query("CREATE TABLE main.log (n INTEGER)");
  const append = (n: number) => client.query(`INSERT INTO main.log VALUES (${n})`, { idempotencyKey: `n${n}` });

  let acknowledged = 0;
  const writing = (async () => {
    for (;;) await append(acknowledged).then(() => acknowledged++);
  })().catch((error) => error);
  await expect.poll(() => acknowledged).toBeGreaterThan(5);
  await dev.stop("SIGKILL");
  expect(await writing).toMatchObject({ reason: "CONNECTION_FAILED" });

  await dev.restart();
  await untilReady(url);
  // Nobody knows how the last one ended, which is what its key is for.
  await append(acknowledged);
  const { rows } = await client.query("FROM main.log ORDER BY n");
  expect(rows.flat()).toEqual(Array.from({ length: acknowledged + 1 }, (_, n) => n));

  // Its operator can also get back in without any token, and the CLI then finds the new one.
  const token = (await runCommand(["admin-token", "--dir", dir], {})).stdout.trim();
  expect(readFileSync(join(dir, "admin.token"), "utf8").trim()).toBe(token);
  expect((await createClient({ url, token }).identity.getCaller()).token).toMatchObject({ label: "recovery" });
  expect(await dev.stop()).toBe(0);
});
