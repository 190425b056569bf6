/** What an operator sees of separate processes: traces, logs, metrics and probes. */

import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { freePorts, startNats } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectGrpc } from "./harness/grpc.ts";
import { type Cluster, startCluster } from "./harness/lake.ts";
import { type Monitor, newMonitor } from "./harness/monitor.ts";
import { blockedSessions, openSession } from "./harness/postgres.ts";
import { repository } from "./harness/programs.ts";
import { startReceiver } from "./harness/receiver.ts";
import { attribute, type Export, pathsIn, spansIn } from "./harness/traces.ts";

const services = ["catalog", "query", "ingest", "maintenance", "gateway"] as const;
const monitors = Object.fromEntries(
  await Promise.all(services.map(async (name) => [name, await newMonitor()])),
) as Record<(typeof services)[number], Monitor>;
const collector = await startReceiver<Export>();
const folder = await mkdtemp(join(tmpdir(), "lakehouse-nats-"));
const nats = await startNats(folder, (await freePorts(1))[0]);
let lake: Cluster;

beforeAll(async () => {
  const environment = {
    LAKEHOUSE_NATS_URL: nats.url,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "100",
  };
  const own = Object.fromEntries(services.map((name) => [name, monitors[name].variables]));
  const query = { ...monitors.query.variables, LAKEHOUSE_ENGINES: "1" };
  lake = await startCluster({ replicas: { maintenance: 1 }, environment, environmentOf: { ...own, query } });
  await lake.admin.query("CREATE TABLE main.t (word VARCHAR)");
});
afterAll(async () => {
  await lake.stop();
  collector.stop();
  await nats.stop();
  await rm(folder, { recursive: true });
});

const spansOf = (traceId: string) => spansIn(collector.bodies, traceId);
const pathsOf = (traceId: string) => pathsIn(collector.bodies, traceId);

test("a statement's whole trace reaches the collector, under the caller's, and its id is in the answer and in history", async () => {
  const [traceId, parent] = ["0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"];
  const traced = createClient({
    url: lake.url,
    token: lake.adminToken,
    fetch: (url, init) =>
      fetch(url, { ...init, headers: { ...init?.headers, traceparent: `00-${traceId}-${parent}-01` } }),
  });
  const answer = await traced.query("INSERT INTO main.t VALUES ('confidential')");
  const { statementId } = answer;
  expect(answer.traceId).toBe(traceId);
  expect((await lake.admin.history.getStatement({ statementId })).statement?.traceId).toBe(traceId);

  const root = `${parent} > gateway: ExecuteStatement`;
  await expect
    .poll(() => pathsOf(traceId))
    .toEqual(
      expect.arrayContaining([
        root,
        `${root} > catalog: PlanStatement > catalog: postgres`,
        `${root} > query: RunPlan > query: take an engine`,
        `${root} > query: RunPlan > query: engine commit`,
        `${root} > catalog: PlanStatement > catalog: publish lakehouse.table.committed`,
        `${root} > catalog: PlanStatement > maintenance: process lakehouse.table.committed`,
      ]),
    );
  expect(pathsOf(traceId).filter((path) => !path.startsWith(root))).toEqual([]);
  const first = spansOf(traceId).find(({ name }) => name === "ExecuteStatement");
  expect(attribute(first?.attributes ?? [], "lakehouse.statement_id")).toBe(statementId);
});

test("a gRPC call, a drop's load and a job each have one trace", async () => {
  const grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
  onTestFinished(grpc.close);
  const { traceId } = await grpc.query("FROM main.t");
  await expect.poll(() => pathsOf(traceId)).toContain("gateway: ExecuteStatement > query: RunPlan");

  await lake.admin.sources.setSource({ project: "lake", name: "feed", source: { schema: "main", table: "fed" } });
  await lake.admin.loads.uploadDrop(
    { project: "lake", source: "feed", fileName: "a.csv" },
    Buffer.from("word\nconfidential\n"),
  );
  const { jobs } = await lake.admin.maintenance.maintain({ project: "lake", schema: "main", table: "t" });
  await lake.admin.waitForJob(String(jobs[0]?.id));
  async function pathsBehind(type: string): Promise<string[]> {
    const { events } = await lake.admin.events.readEvents({ types: [type] });
    return events.flatMap(({ traceparent = "" }) => pathsOf(traceparent.slice(3, 35)));
  }
  await expect
    .poll(() => pathsBehind("lakehouse.drop.loaded"))
    .toContain("gateway: UploadDrop > ingest: UploadDrop > ingest: load a drop > query: RunPlan");
  await expect
    .poll(() => pathsBehind("lakehouse.job.finished"))
    .toContain("gateway: Maintain > maintenance: Maintain > maintenance: job maintain");
});

test("metrics count what happened, and every one that the dashboard, the alerts and the manual name exists", async () => {
  await lake.admin.query("FROM main.t WHERE word > ''");
  await lake.admin.query("FROM main.t WHERE word > ''");
  const failure = await lake.admin.query("SELECT word::INTEGER FROM main.t").catch((error) => error);
  const failed = () => spansOf(failure.traceId).map(({ attributes }) => attribute(attributes, "error.type"));
  await expect.poll(failed).toContain("INVALID_VALUE");
  const { secret } = await lake.admin.identity.createToken({ lifetimeSeconds: 3600 });
  await createClient({ url: lake.url, token: secret }).query("SELECT 1");

  const { gateway, catalog, ingest, maintenance } = monitors;
  expect(await gateway.sum("lakehouse_statements_total", { outcome: "INVALID_VALUE" })).toBe(1);
  expect(await gateway.sum("lakehouse_reads_total", { cache: "hit" })).toBe(1);
  expect(await gateway.sum("lakehouse_statement_duration_seconds_bucket", { kind: "write", le: "+Inf" })).toBe(2);
  expect(await gateway.sum("lakehouse_requests_total", { method: "ExecuteStatement", protocol: "grpc" })).toBe(1);
  expect(await ingest.sum("lakehouse_loads_total", { state: "loaded" })).toBe(1);
  expect(await ingest.sum("lakehouse_loads_waiting")).toBe(0);
  expect(await catalog.sum("lakehouse_tokens_expiring")).toBe(1);
  expect(await maintenance.sum("lakehouse_job_success_age_seconds", { kind: "maintain" })).toBeGreaterThan(0);
  await expect.poll(() => catalog.sum("lakehouse_event_lag_seconds", { stage: "bus" })).toBe(0);
  expect(await maintenance.sum("lakehouse_integrity_files")).toBe(0);

  await lake.admin.query("CREATE MATERIALIZED VIEW main.failing AS SELECT word::INTEGER FROM main.t");
  await lake.admin.query("CREATE MATERIALIZED VIEW main.stuck REFRESH ON CHANGE AS FROM main.t WHERE word::INT > 0");
  const behind = (measure: string, schedule: string) =>
    catalog.sum(`lakehouse_materialized_view_${measure}_seconds`, { schedule });
  expect(await behind("lag", "manual")).toBeGreaterThan(0);
  expect(await behind("overdue", "manual")).toBe(0);
  expect(await behind("overdue", "on_change")).toBeGreaterThan(0);

  const read = (path: string) => readFileSync(join(repository, path), "utf8");
  const namesIn = (text: string) => [...new Set(text.replace(/_bucket\b/g, "").match(/\blakehouse_\w+/g))].sort();
  const served = namesIn(
    (await Promise.all(services.map((name) => monitors[name].metrics())))
      .join("")
      .match(/^# TYPE.*/gm)
      ?.join() ?? "",
  );
  const [alerts = "", dashboard] = ["alerts.yaml", "dashboard.json"].map((name) =>
    read(`deploy/helm/lakehouse/files/${name}`),
  );
  expect(namesIn(read("docs/monitoring.md"))).toEqual(served);
  expect(served).toEqual(expect.arrayContaining(namesIn(alerts + dashboard)));
  expect(read("docs/runbook.md").match(/(?<=^## ).*/gm)).toEqual(alerts.match(/(?<=- alert: ).*/g));
});

test("waiting statements show in the queue's depth", async () => {
  const hangUp = new AbortController();
  const endless = (n: number) => `SELECT count(*) FROM range(1e13::BIGINT) WHERE random() < -${n}`;
  const running = [1, 2, 3].map((n) => lake.admin.query(endless(n), { signal: hangUp.signal }).catch(() => {}));
  await expect.poll(() => monitors.query.sum("lakehouse_queue_depth", { pool: "statements" })).toBe(2);
  expect(await monitors.query.sum("lakehouse_engines_busy")).toBe(1);
  hangUp.abort();
  await Promise.all(running);
  await expect.poll(() => monitors.query.sum("lakehouse_queue_depth")).toBe(0);
});

test("a replica that leaves is not ready, stays live and finishes its statement; the gateway serves the rest", async () => {
  const { query, gateway } = monitors;
  for (const monitor of Object.values(monitors)) expect(await monitor.probe("/readyz")).toMatchObject({ code: 200 });
  await using blocker = await openSession(lake.ducklakeUrl);
  await blocker.query("BEGIN; LOCK project_lake.ducklake_snapshot IN EXCLUSIVE MODE");
  const write = lake.admin.query("INSERT INTO main.t VALUES ('last')");
  await expect.poll(() => blockedSessions(lake.ducklakeUrl)).toBeGreaterThan(0);
  const stopped = lake.query[0]?.stop();
  await expect.poll(() => query.probe("/readyz")).toEqual({ code: 503, status: "stopping" });
  expect(await query.probe("/healthz")).toMatchObject({ code: 200 });
  await blocker.query("COMMIT");
  expect(await write).toMatchObject({ rowsAffected: 1, retries: 0 });
  expect(await stopped).toBe(0);

  const failure = await lake.admin.query("SELECT 'confidential'").catch((error) => error);
  expect(failure).toMatchObject({ reason: "UNAVAILABLE", httpStatus: 503 });
  await expect.poll(() => gateway.probe("/readyz")).toEqual({ code: 200, status: "degraded", down: ["query"] });
  expect((await lake.admin.history.listStatements({})).statements.length).toBeGreaterThan(0);

  const logs = services.flatMap((name) => lake[name].map((server) => server.output())).join("");
  const lines = logs
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ level: "warn", service: "gateway", traceId: failure.traceId }),
  );
  for (const secret of ["confidential", lake.adminToken, new URL(lake.controlUrl).password])
    expect(logs + JSON.stringify(collector.bodies)).not.toContain(secret);
});
