/** Each part is killed in turn under a mixed load. There is one replica of each, so that every death is an outage. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Event } from "@lakehouse/proto/lakehouse/v1/events_pb";
import { IntegrityState } from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Cluster, startCluster } from "../e2e/harness/lake.ts";
import { startMixedLoad } from "../e2e/harness/mixed-load.ts";
import { type OwnServer, ownNats, ownPostgres, ownS3 } from "../e2e/harness/own-servers.ts";
import { askPostgres } from "../e2e/harness/postgres.ts";

const services = ["gateway", "catalog", "query", "ingest", "maintenance", "sharing"] as const;
const project = "lake";
let folder: string;
let servers: Record<"postgres" | "s3" | "nats", OwnServer>;
let lake: Cluster;
let load: Awaited<ReturnType<typeof startMixedLoad>>;
let following: Promise<unknown>;
const followed: Event[] = [];
const hangUp = new AbortController();

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "lakehouse-outages-"));
  const [postgres, s3, nats] = await Promise.all([
    ownPostgres(join(folder, "postgres")),
    ownS3(join(folder, "s3")),
    ownNats(join(folder, "nats")),
  ]);
  servers = { postgres, s3, nats };
  const environment = { ...postgres.variables, ...s3.variables, ...nats.variables, LAKEHOUSE_LEASE_SECONDS: "3" };
  lake = await startCluster({ replicas: { maintenance: 1, sharing: 1 }, environment });
  following = (async () => {
    for await (const event of lake.admin.followEvents({ after: "0" }, hangUp)) followed.push(event);
  })().catch((error) => hangUp.signal.aborted || load.faults.push(`The follower ended: ${error}`));
  load = await startMixedLoad(lake);
});
afterAll(async () => {
  hangUp.abort();
  await following;
  await lake?.stop();
  await Promise.allSettled(Object.values(servers ?? {}).map((server) => server.kill()));
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
});

type Client = keyof typeof load.done;

/** Waits until each of these clients has had a whole round acknowledged. */
async function progress(clients = Object.keys(load.done) as Client[]): Promise<void> {
  const before = { ...load.done };
  const behind = () => clients.filter((name) => load.done[name] < before[name] + 2);
  try {
    await expect.poll(behind, { timeout: 100_000 }).toEqual([]);
  } finally {
    expect.soft(load.faults.splice(0)).toEqual([]);
  }
}

/** The clients that go on while each part is down, as docs/monitoring.md says. */
const outages: [(typeof services)[number] | keyof typeof servers, Client[]][] = [
  ["gateway", ["shares"]],
  ["catalog", []],
  ["query", ["dropped", "groups"]],
  ["ingest", ["keyed", "reads", "groups", "jobs", "shares"]],
  ["maintenance", ["keyed", "reads", "imported", "dropped", "groups", "shares"]],
  ["sharing", ["keyed", "reads", "imported", "jobs"]],
  ["postgres", []],
  ["s3", ["groups"]],
  ["nats", ["keyed", "reads", "imported", "dropped", "groups", "jobs", "shares"]],
];

test("every client gets on", () => progress());

test.each(outages)("the lake recovers by itself after %s is killed", { timeout: 240_000 }, async (part, spared) => {
  const server = servers[part as keyof typeof servers] as OwnServer | undefined;
  const replica = server ? undefined : lake[part as (typeof services)[number]][0];
  await (server?.kill() ?? replica?.stop("SIGKILL"));
  try {
    // A write that can't even be sent is not in doubt.
    const refused = part === "query" && sleep(1000).then(() => lake.admin.query("INSERT INTO main.plain VALUES (-1)"));
    await Promise.all([
      progress(spared),
      sleep(3000),
      refused && expect(refused).rejects.toMatchObject({ reason: "UNAVAILABLE" }),
    ]);
  } finally {
    await (server?.start() ?? replica?.restart());
  }
  await progress();
});

const column = async (sql: string) => (await lake.admin.query(sql)).rows.map(([value]) => Number(value));
const upTo = (count: number) => Array.from({ length: count }, (_, n) => n);

test("every acknowledged write and load was applied once, and no refused one at all", async () => {
  await load.stop();
  const { done, plain, faults, reasons } = load;
  expect(faults).toEqual([]);
  expect([...reasons]).toEqual(expect.arrayContaining(["UNAVAILABLE", "CONNECTION_FAILED"]));
  expect(await column("FROM main.keyed ORDER BY n")).toEqual(upTo(done.keyed));
  expect(await column("FROM main.imported ORDER BY n")).toEqual(upTo(done.imported));
  expect(await column("FROM main.counter")).toEqual([done.counter]);
  await expect.poll(() => column("SELECT n FROM main.dropped ORDER BY n")).toEqual(upTo(done.dropped));
  const landed = await column("FROM main.plain ORDER BY n");
  expect(landed.filter((n) => !plain.inDoubt.includes(n))).toEqual(plain.applied);
  expect(new Set(landed).size).toBe(landed.length);

  const { job } = await lake.admin.maintenance.checkIntegrity({ project });
  await lake.admin.waitForJob(String(job?.id));
  expect((await lake.admin.maintenance.getIntegrity({ project })).state).toBe(IntegrityState.INTACT);
  for (const name of services) expect(lake[name][0]?.output().match(/.*"level":"error".*/g)).toBeNull();
});

test("each of them has its one event, for a follower and on NATS, in the same order", async () => {
  const { done, groups, jobs } = load;
  const of = (type: string, table?: string) =>
    followed.filter((event) => event.type === `lakehouse.${type}` && (!table || event.data?.table === table));
  const counts = () => ({
    ...Object.fromEntries(
      ["keyed", "counter", "imported", "dropped", "plain"].map((table) => [table, of("table.committed", table).length]),
    ),
    landed: of("drop.landed", "main.dropped").length,
    loaded: of("drop.loaded", "main.dropped").length,
  });
  const { keyed, counter, imported, dropped } = done;
  const [plain] = await column("SELECT count(*) FROM main.plain");
  await expect.poll(counts).toEqual({ keyed, counter, imported, dropped, plain, landed: dropped, loaded: dropped });
  await expect.poll(() => of("share.read").length).toBeGreaterThanOrEqual(done.shares);
  const subjects = (type: string) => of(type).map(({ subject }) => String(subject));
  expect(subjects("governance.changed").filter((name) => groups.some((group) => name.endsWith(group)))).toHaveLength(
    groups.length,
  );
  await expect
    .poll(() =>
      subjects("job.finished")
        .filter((id) => jobs.includes(id))
        .sort(),
    )
    .toEqual([...new Set(jobs)].sort());
  const snapshots = of("table.committed").map(({ data }) => Number(data?.snapshotId));
  expect(snapshots).toEqual([...new Set(snapshots)].sort((a, b) => a - b));

  const logged = async () =>
    (await askPostgres(lake.controlUrl, "SELECT id FROM catalog.events ORDER BY sequence")).map(({ id }) => id);
  const ids = await logged();
  await expect.poll(() => followed.slice(0, ids.length).map(({ id }) => id)).toEqual(ids);
  const connection = await connect({ servers: servers.nats.url });
  const published: string[] = [];
  const messages = await (await jetstream(connection).consumers.get("LAKEHOUSE")).consume();
  for await (const message of messages) if (published.push(message.json<Event>().id) === ids.length) break;
  await connection.close();
  expect(published).toEqual(ids);
});
