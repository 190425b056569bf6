/** The chart on a real cluster, under the `restricted` level. The tests run in order, on one release. */
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { serviceNames } from "@lakehouse/launcher/services";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFailed, test } from "vitest";
import { runCommand } from "../e2e/harness/programs.ts";
import { recipientWith } from "../e2e/harness/recipient.ts";
import { pathsIn } from "../e2e/harness/traces.ts";
import { createRelease } from "./release.ts";

const { namespace, hostOf, kubectl, helm, deploy, untilReplaced, startScript, pods, keys, forward } =
  await createRelease();
let token: string;

async function helmTest(): Promise<void> {
  const output = await helm("test", "lakehouse", "--logs");
  for (const service of serviceNames) expect(output).toContain(`ok: lakehouse-${service}-pods`);
  expect(output).toContain("ok: a statement runs");
}

test("it installs with evaluation.enabled alone, no pod restarts, and helm test passes", async () => {
  onTestFailed(async () => console.log(await kubectl("get", "pods,events")));
  await deploy("evaluation.enabled=true");
  const restarted = (await pods()).filter(({ status }) => status.containerStatuses.some((each) => each.restartCount));
  expect(restarted.map(({ metadata }) => metadata.name)).toEqual([]);
  await helmTest();
  token = atob(String((await keys())["admin-token"]));
});

test("every service does its part, from an import to a share, an erasure and a restore", async () => {
  using gateway = await forward("service/lakehouse-gateway", ":7300");
  using sharing = await forward("service/lakehouse-sharing", ":7303");
  const folder = await temporaryFolder();
  async function as(who: string, ...args: string[]): Promise<string> {
    const result = await runCommand(
      args,
      { LAKEHOUSE_URL: gateway.url, LAKEHOUSE_TOKEN: who, HOME: folder },
      "",
      folder,
    );
    expect(result, `${args.join(" ")}: ${result.stderr}`).toMatchObject({ code: 0 });
    return result.stdout.trim();
  }
  const cli = (...args: string[]) => as(token, ...args);
  const rows = async (sql: string, who = token) =>
    (await createClient({ url: gateway.url, token: who }).query(sql)).rows;

  await writeFile(join(folder, "people.csv"), "name,region,ssn\nana,eu,a-1\nbob,us,b-2\ncy,eu,c-3\n");
  await rows("CREATE SCHEMA hr");
  await cli("import", "people.csv", "hr.people");
  await cli("user", "create", "eve@example.com");
  await cli("grant", "read", "hr", "eve@example.com");
  await cli("policy", "set", "hr.people", "--filter", "region = 'eu'", "--mask", "ssn=blank");
  const eve = await cli("token", "create", "eve@example.com");
  const narrowed = [
    ["ana", null],
    ["cy", null],
  ];
  expect(await rows("SELECT name, ssn FROM hr.people ORDER BY 1", eve)).toEqual(narrowed);

  await cli("matview", "create", "hr.totals", "--sql", "SELECT count(*)::INTEGER AS n FROM hr.people");
  await rows("INSERT INTO hr.people VALUES ('di', 'us', 'd-4')");
  await cli("matview", "refresh", "hr.totals");
  expect(await rows("FROM hr.totals")).toEqual([[4]]);
  await cli("maintain", "hr.people");
  await cli("integrity");

  await cli("share", "create", "partners");
  await cli("share", "add", "partners", "hr.people", "--filter", "name <> 'cy'");
  const { files } = await recipientWith(
    await cli("share", "recipient", "partners", "acme"),
    "partners",
    sharing.url,
  ).query("hr.people");
  // The table's policy and the share's filter both apply.
  expect(files.map(({ stats }) => JSON.parse(stats).numRecords)).toEqual([1]);
  const { pathname, search } = new URL(String(files[0]?.url));
  expect(await (await fetch(sharing.url + pathname + search)).text()).toMatch(/^PAR1/);

  const backup = await cli("backup");
  await cli(
    "erase",
    "hr.people",
    "--where",
    "name = 'bob'",
    "--yes",
    "--keep-derived",
    "--keep-originals",
    "--keep-literals",
  );
  expect(await rows("FROM hr.totals")).toEqual([[3]]);
  await cli("restore", backup, "--table", "hr.people", "--as", "hr.people_then");
  expect(await rows("SELECT name, ssn FROM hr.people_then ORDER BY 1", eve)).toEqual(narrowed);
  expect(await rows("SELECT count(*)::INTEGER FROM hr.people_then")).toEqual([[4]]);
  const page = await (await fetch(gateway.url)).text();
  expect((await fetch(gateway.url + /<script[^>]* src="([^"]+)"/.exec(page)?.[1])).status).toBe(200);
  expect(await cli("events", "--after", "0", "--format", "json")).toContain("lakehouse.table.created");
});

/** No statement may fail or be cut off while `work` runs, and each acknowledged write must be there once. */
async function underLoad(table: string, work: () => Promise<void>): Promise<void> {
  async function rows(sql: string) {
    using gateway = await forward("service/lakehouse-gateway", ":7300");
    return (await createClient({ url: gateway.url, token }).query(sql)).rows;
  }
  await rows(`CREATE TABLE ${table} (n INTEGER)`);
  const name = `load-${table.split(".")[1]}`;
  const script = await readFile(join(import.meta.dirname, "load.mjs"), "utf8");
  await startScript(name, script, `http://${hostOf("gateway")}:7300`, table);
  await expect.poll(() => rows(`FROM ${table} LIMIT 1`)).toHaveLength(1);
  await work();
  // The pod may end before this command has answered. The wait below shows whether it worked.
  await kubectl("exec", name, "--", "sh", "-c", "kill 1").catch(() => {});
  await kubectl("wait", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=2m", `pod/${name}`);
  const seen = JSON.parse(await kubectl("logs", name));
  console.log(table, seen);
  expect(seen).toMatchObject({ failures: [], cutOff: 0 });
  expect(Math.min(seen.reads, seen.writes, seen.slow)).toBeGreaterThan(1);
  expect(await rows(`SELECT count(*)::INTEGER, count(DISTINCT n)::INTEGER FROM ${table}`)).toEqual([
    [seen.writes, seen.writes],
  ]);
}

test("a rolling upgrade of every service fails no statement, and keeps the keys", async () => {
  const names = async () => (await Promise.all(serviceNames.map(pods))).flat().map(({ metadata }) => metadata.name);
  const [keysBefore, podsBefore] = [await keys(), await names()];
  await underLoad("main.upgrade", () => deploy("defaults.podAnnotations.revision=second"));
  expect((await names()).filter((name) => podsBefore.includes(name))).toEqual([]);
  expect(await keys()).toEqual(keysBefore);
});

test("so does a rollback, onto a database that a later release has migrated", async () => {
  const later =
    "ALTER TABLE catalog.principals ADD later text; INSERT INTO catalog.migrations VALUES ('9999-later.sql')";
  const psql = 'PGPASSWORD=$PASSWORD_SUPERUSER psql --host=/tmp --username=postgres --command="$0" lakehouse';
  await underLoad("main.undone", async () => {
    await kubectl("exec", "statefulset/lakehouse-postgres", "--", "sh", "-c", psql, later);
    await helm("rollback", "lakehouse", "--wait", "--timeout", "10m");
    await untilReplaced();
  });
  expect(await kubectl("get", "pods", "--output=yaml")).not.toContain("revision: second");
});

test("scaling query from 1 to 3 to 1 fails no statement, and the new pods get their share", async () => {
  async function plansRun(pod: string): Promise<number> {
    const metrics = await kubectl("get", "--raw", `/api/v1/namespaces/${namespace}/pods/${pod}:9464/proxy/metrics`);
    return Number(/^lakehouse_requests_total\{.*RunPlan.*"OK".*\} (\d+)/m.exec(metrics)?.[1] ?? 0);
  }
  await underLoad("main.scaling", async () => {
    await deploy("query.replicas=3");
    const three = await pods("query");
    expect(three).toHaveLength(3);
    for (const { metadata } of three) await expect.poll(() => plansRun(metadata.name)).toBeGreaterThan(20);
    await deploy("query.replicas=1");
    expect(await pods("query")).toHaveLength(1);
  });
});

test("a collector gets a statement's whole trace", async () => {
  const script = `import { createServer } from "node:http";
    import { text } from "node:stream/consumers";
    createServer(async (request, response) => {
      console.log(await text(request));
      response.end("{}");
    }).listen(4318);`;
  await startScript("collector", script);
  await kubectl("wait", "--for=condition=Ready", "--timeout=2m", "pod/collector");
  const address = await kubectl("get", "pod/collector", "--output=jsonpath={.status.podIP}");
  await deploy(`monitoring.otlpEndpoint=http://${address}:4318`, "defaults.env.OTEL_EXPORTER_OTLP_PROTOCOL=http/json");

  using gateway = await forward("service/lakehouse-gateway", ":7300");
  const { traceId } = await createClient({ url: gateway.url, token }).query("INSERT INTO main.scaling VALUES (-1)");
  async function paths(): Promise<string[]> {
    const lines = (await kubectl("logs", "collector")).split("\n").slice(0, -1);
    return pathsIn(
      lines.map((line) => JSON.parse(line)),
      traceId,
    );
  }
  const root = "gateway: ExecuteStatement";
  await expect
    .poll(paths)
    .toEqual(
      expect.arrayContaining([
        `${root} > catalog: PlanStatement > catalog: postgres`,
        `${root} > query: RunPlan > query: engine commit`,
        `${root} > catalog: PlanStatement > maintenance: process lakehouse.table.committed`,
      ]),
    );
});

test("with TLS between the services, helm test passes, and the Postgres wire answers over TLS alone", async () => {
  const folder = await temporaryFolder();
  const request = (name: string, ...args: string[]) =>
    execFileSync(
      "openssl",
      [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "1",
        "-subj",
        `/CN=${name}`,
        "-keyout",
        `${name}.key`,
        "-out",
        `${name}.crt`,
        ...args,
      ],
      { cwd: folder, stdio: "pipe" },
    );
  request("ca");
  for (const name of serviceNames) {
    const names = [name, `${name}-pods`, ...(name === "gateway" ? ["postgres-wire"] : [])];
    const hosts = `subjectAltName=${names.map((each) => `DNS:${hostOf(each)}`)}`;
    request(name, "-CA", "ca.crt", "-CAkey", "ca.key", "-addext", hosts, "-addext", "basicConstraints=CA:FALSE");
    const files = { "tls.crt": `${name}.crt`, "tls.key": `${name}.key`, "ca.crt": "ca.crt" };
    const from = Object.entries(files).map(([key, file]) => `--from-file=${key}=${join(folder, file)}`);
    await kubectl("create", "secret", "generic", `lakehouse-${name}-tls`, ...from);
  }
  await deploy("tls.enabled=true", "postgresWire.tlsSecret=lakehouse-gateway-tls", "defaults.stopDelaySeconds=0");
  await helmTest();

  const login = { host: hostOf("postgres-wire"), user: "admin@localhost", password: token, database: "lake" };
  const ssl = { ca: await readFile(join(folder, "ca.crt"), "utf8") };
  const script = `import { createRequire } from "node:module";
    const { Client } = createRequire("/app/packages/database/")("pg");
    const { login, ssl } = JSON.parse(process.argv[1]);
    for (const client of [new Client(login), new Client({ ...login, ssl })]) {
      const answer = client.connect().then(() => client.query("SELECT 42 AS n"));
      console.log(await answer.then(({ rows }) => rows[0].n, ({ code }) => code));
      await client.end();
    }`;
  const node = ["node", "--input-type=module", "--eval", script, JSON.stringify({ login, ssl })];
  expect(await kubectl("exec", "deployment/lakehouse-query", "--", ...node)).toBe("28000\n42\n");
});
