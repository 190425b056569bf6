/** The manual's examples, run as they are written but for their placeholders. */
import { execFile } from "node:child_process";
import { globSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findPostgres } from "@lakehouse/postgres/installations";
import { createBucket, startScriptedModel } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake } from "../../e2e/harness/lake.ts";
import { objectsOf } from "../../e2e/harness/objects.ts";
import { environmentOf, repository, type Variables } from "../../e2e/harness/programs.ts";
import { startIceberg } from "../iceberg/servers.ts";
import { common, type Page, pages } from "./pages.ts";

const given = (text: string) => `<<'EXAMPLE'\n${text}\nEXAMPLE`;

/** By language: an example's statements, and the command that runs one. Other languages show output. */
const languages: Record<string, { split?: RegExp; command(text: string): string }> = {
  sh: { split: /(?<!\\)\n/, command: (text) => text },
  sql: { split: /;.*\n?/, command: (text) => `lakehouse sql "${text}"` },
  python: { command: (text) => `python ${given(text)}` },
  ts: { command: (text) => `cat > example.mts ${given(text)}\nnode example.mts` },
  yaml: { command: (text) => `cat > lake.yaml ${given(text)}\nlakehouse apply lake.yaml` },
};

function scriptOf(path: string, { fill = {}, before = {}, notRun = {} }: Page = {}): string {
  const blocks = [...readFileSync(join(repository, path), "utf8").matchAll(/^ *```(\w*)\n(.*?)\n *```/gms)];
  const commands = blocks.flatMap(([, language = "", text = ""]) => {
    const { split = /$^/, command } = languages[language] ?? {};
    if (!command || Object.keys(notRun).some((part) => text.includes(part))) return [];
    return text
      .split(split)
      .filter((statement) => statement.trim())
      .flatMap((statement) => [
        ...Object.entries(before).flatMap(([start, first]) => (statement.startsWith(start) ? first : [])),
        command(Object.entries(fill).reduce((filled, [from, to]) => filled.split(from).join(to), statement)),
      ]);
  });
  return commands.join("\n").replaceAll("bin/lakehouse", "lakehouse");
}

let lake: Lake;
let variables: Variables;
let stop: () => Promise<unknown>;

async function run(script: string): Promise<string> {
  const options = { cwd: lake.folder, env: environmentOf(variables) };
  const shell = promisify(execFile)("bash", ["-exo", "pipefail", "-c", script], options);
  shell.child.stdin?.end();
  const { stdout } = await shell.catch(({ stderr }) => Promise.reject(new Error(stderr.slice(-1500))));
  return stdout;
}

beforeAll(async () => {
  const [model, bucket] = await Promise.all([startScriptedModel(), createBucket()]);
  model.script(...Array(2).fill("SELECT count(*) AS customers FROM demo.customers"));
  lake = await startLake({ demo: true, environment: model.environment });
  const iceberg = await startIceberg(join(lake.folder, "iceberg"), bucket);
  stop = () => iceberg.stop().then(lake.stop).then(model.stop);
  await objectsOf(bucket).put("exports/orders/all.csv", "customer_id,word\n1,mounted\n");
  symlinkSync(join(repository, "test/node_modules"), join(lake.folder, "node_modules"));
  const programs = [join(repository, "bin"), join(repository, ".tools/python/bin"), findPostgres()?.bin];
  variables = {
    PATH: [...programs, process.env.PATH].join(":"),
    HOME: lake.folder,
    PYTHONPATH: join(repository, "clients/python/src"),
    LAKEHOUSE_URL: lake.url,
    LAKEHOUSE_TOKEN: lake.adminToken,
    DATA: join(repository, "node_modules/vega-datasets/data"),
    WIRE_PORT: String(lake.postgresPort),
    ICEBERG: iceberg.url,
    BUCKET: bucket.LAKE_BUCKET,
    BUCKET_ENDPOINT: bucket.LAKEHOUSE_S3_ENDPOINT,
    KEY_ID: bucket.LAKEHOUSE_S3_ACCESS_KEY_ID,
    SECRET_KEY: bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
  };
  await run(common);
}, 300_000);
afterAll(() => stop());

const all = new Set([...Object.keys(pages), ...globSync("docs/*.md", { cwd: repository }).sort()]);

test.each([...all].filter((path) => scriptOf(path, pages[path])))("%s", async (path) => {
  const page = pages[path] ?? {};
  const output = await run(`{ :\n${page.given ?? ""}\n} > /dev/null\n${scriptOf(path, page)}`);
  for (const text of page.prints ?? []) expect(output).toContain(text);
});
