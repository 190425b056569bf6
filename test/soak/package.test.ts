/** The packages, installed outside the checkout as a user would install them. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { createBucket, freePorts, temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { repository, type Variables } from "../e2e/harness/programs.ts";

const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));

/** The machine's proxies and mirrors, and Node 24, but none of the checkout's other tools or the developer's settings. */
const usersEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(LAKE|AWS_|NODE_(ENV|PATH)|VITEST)/.test(name)),
  ),
  AWS_EC2_METADATA_DISABLED: "true",
  PATH: [
    dirname(process.execPath),
    ...String(process.env.PATH)
      .split(":")
      .filter((each) => !each.startsWith(repository)),
  ].join(":"),
};

async function run(cwd: string, [program = "", ...args]: string[], variables: Variables = {}): Promise<string> {
  const options = { cwd, env: { ...usersEnvironment, ...variables }, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** A repository of the checkout's files as they are now, committed or not. */
async function copyOfCheckout(): Promise<string> {
  const copy = temporaryFolder();
  const files = await run(repository, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((each) => each && existsSync(join(repository, each))))
    cpSync(join(repository, file), join(copy, file));
  const commit = ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m", "All"];
  for (const args of [["init"], ["add", "."], commit]) await run(copy, ["git", ...args]);
  return copy;
}

async function install(source: string) {
  const home = temporaryFolder();
  writeFileSync(join(home, "package.json"), "{}");
  await run(home, ["npm", "install", "--no-audit", "--no-fund", "--no-update-notifier", source]);
  return { home, lakehouse: join(home, "node_modules/.bin/lakehouse") };
}

async function expectWorkingLake({ home, lakehouse }: { home: string; lakehouse: string }, storage: Variables) {
  const variables = { XDG_CACHE_HOME: join(home, "cache"), ...storage };
  const cli = (...args: string[]) => run(home, [lakehouse, ...args], variables);
  expect(await cli("--version")).toBe(`${version}\n`);

  const [port] = await freePorts(3);
  const dev = spawn(lakehouse, ["dev", "--port", String(port)], {
    cwd: home,
    env: { ...usersEnvironment, ...variables },
  });
  const ended = once(dev, "exit");
  onTestFinished(async () => void (dev.kill() && (await ended)));
  let output = "";
  for (const stream of [dev.stdout, dev.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => dev.exitCode !== null || output.includes("is running at"), { timeout: 400_000 }).toBe(true);
  expect(output).toContain("is running at");

  const page = await (await fetch(`http://127.0.0.1:${port}/`)).text();
  const script = await fetch(`http://127.0.0.1:${port}${/<script[^>]* src="([^"]+)"/.exec(page)?.[1]}`);
  expect([script.status, script.headers.get("Content-Type")]).toEqual([200, expect.stringContaining("javascript")]);

  writeFileSync(join(home, "prices.csv"), Buffer.from("item;price\r\ncaf\xe9;2\r\nth\xe9;3\r\n", "latin1"));
  await cli("import", "prices.csv", "main.prices", "--encoding", "windows-1252");
  expect(await cli("sql", "SELECT min(item) AS item, sum(price) AS total FROM main.prices", "--format", "csv")).toBe(
    "item,total\ncafé,5\n",
  );
  expect(await cli("restore", (await cli("backup")).trim(), "--drill")).toContain("DRILL PASSED");
  dev.kill();
  expect(await ended).toEqual([0, null]);
}

test("npm pack's file runs a lake, and says in a line that Node is too old", async () => {
  const folder = temporaryFolder();
  await run(repository, ["npm", "pack", "--pack-destination", folder]);
  const installed = await install(join(folder, `lakehouse-${version}.tgz`));
  await expectWorkingLake(installed, {});

  const NODE_OPTIONS = "--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'22.1.0'})";
  await expect(run(folder, [installed.lakehouse, "dev"], { NODE_OPTIONS })).rejects.toMatchObject({
    code: 1,
    stderr: "Lakehouse needs Node 24 or later, and this is Node 22.1.0.\n",
  });
});

test("a git URL runs a lake, on S3", async () => {
  await expectWorkingLake(await install(`git+file://${await copyOfCheckout()}`), await createBucket());
});

test("the Python packages install from their folders", async () => {
  const [copy, site] = [await copyOfCheckout(), temporaryFolder()];
  const python = join(repository, ".tools/python/bin/python");
  await run(copy, [python, "-m", "pip", "install", "--no-deps", "--target", site, "./clients/python", "./clients/dbt"]);
  const where = await run(site, [
    python,
    "-c",
    "import lakehouse; print(lakehouse.Client.__module__, lakehouse.__file__)",
  ]);
  expect(where).toBe(`lakehouse.client ${site}/lakehouse/__init__.py\n`);
  for (const file of ["lakehouse/py.typed", "dbt/include/lakehouse/dbt_project.yml"])
    expect(existsSync(join(site, file)), file).toBe(true);
});
