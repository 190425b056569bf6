/** Every commit is applied and announced, whoever made it and whether or not NATS is there. */

import { join } from "node:path";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { LakehouseClient } from "@lakehouse/client";
import { EventService, type Event as StreamedEvent } from "@lakehouse/proto/lakehouse/v1/events_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { Server } from "@lakehouse/testing";
import { freePorts, startNats } from "@lakehouse/testing";
import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectGrpc } from "./harness/grpc.ts";
import { type DevLake, startLake } from "./harness/lake.ts";
import { openOracle } from "./harness/oracle.ts";
import { askPostgres, openSession } from "./harness/postgres.ts";
import { repository, startServer } from "./harness/programs.ts";
import { startReceiver } from "./harness/receiver.ts";

interface RunEvent {
  eventType: string;
  run: { runId: string };
  job: { name: string };
}

const lineage = await startReceiver<RunEvent>();
let lake: DevLake;
let nats: Server;
let port: number;
const startOwnNats = () => startNats(join(lake.folder, "nats"), port);

beforeAll(async () => {
  [port] = await freePorts(1);
  lake = await startLake({
    environment: {
      LAKEHOUSE_NATS_URL: `nats://127.0.0.1:${port}`,
      LAKEHOUSE_OPENLINEAGE_URL: `${lineage.url}/api/v1/lineage`,
      LAKEHOUSE_OPENLINEAGE_API_KEY: "key",
      LAKEHOUSE_OPENLINEAGE_NAMESPACE: "test",
    },
  });
  nats = await startOwnNats();
});
afterAll(async () => {
  await nats.stop();
  await lake.stop();
  lineage.stop();
});

interface Event {
  type: string;
  subject?: string;
  data: { snapshotId?: string };
}

/** What the stream holds about the snapshots from `first` on. */
async function eventsFrom(first: number): Promise<Event[]> {
  const connection = await connect({ servers: nats.url, reconnect: false });
  try {
    const stream = await jetstream(connection).streams.get("LAKEHOUSE");
    const { last_seq: length } = (await stream.info()).state;
    const messages = await Promise.all(Array.from({ length }, (_, index) => stream.getMessage({ seq: index + 1 })));
    return messages
      .map((message) => message?.json<Event>() as Event)
      .filter(({ data }) => Number(data.snapshotId) >= first);
  } finally {
    await connection.close();
  }
}

test("events reach NATS once and in order, also those from while it was down", async () => {
  const created = await lake.admin.query("CREATE TABLE main.watched (n INTEGER)");
  const data = { project: "lake", schema: "main", table: "watched", statementIds: [created.statementId] };
  await expect
    .poll(() => eventsFrom(created.snapshotId))
    .toMatchObject([{ specversion: "1.0", type: "lakehouse.table.created", subject: "main.watched", data }]);

  await nats.stop();
  await lake.admin.query("INSERT INTO main.watched VALUES (1)");
  await lake.admin.query("ALTER TABLE main.watched ADD COLUMN m INTEGER");
  await lake.admin.query("DROP TABLE main.watched");
  nats = await startOwnNats();
  await expect
    .poll(() => eventsFrom(created.snapshotId))
    .toMatchObject(["created", "committed", "altered", "dropped"].map((name) => ({ type: `lakehouse.table.${name}` })));
});

test("a statement whose planning was cut off by an outage is on record as the success that its retry was", async () => {
  await lake.admin.query("CREATE TABLE main.retried (n INT)");
  await using blocker = await openSession(lake.ducklakeUrl);
  await blocker.query("BEGIN; LOCK ledger.receipts");
  const write = lake.admin.query("INSERT INTO main.retried VALUES (1)", { idempotencyKey: "once" });
  const cutOff = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%idempotency_key = $2'`;
  await expect.poll(() => askPostgres(lake.ducklakeUrl, cutOff)).toHaveLength(1);
  await blocker.query("COMMIT");

  const { statementId, retries } = await write;
  expect(retries).toBe(1);
  const outcome = "SELECT state FROM catalog.statement_outcomes WHERE statement_id = $1";
  await expect.poll(() => askPostgres(lake.controlUrl, outcome, [statementId])).toEqual([{ state: "succeeded" }]);
});

test("commits that are made behind the lake's back are applied and flagged", async () => {
  const { snapshotId } = await lake.admin.query("CREATE TABLE main.inside AS SELECT 1 AS n");
  const outsider = await openOracle();
  onTestFinished(outsider.close);
  const extensions = join(repository, ".tools/extensions");
  await outsider.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${lake.ducklakeUrl}' AS lake (METADATA_SCHEMA 'project_lake');
    INSERT INTO lake.main.inside VALUES (2);
    CREATE SCHEMA lake.outside;
    CREATE TABLE lake.outside.t AS SELECT 3 AS n`);

  expect((await lake.admin.query("FROM main.inside ORDER BY n")).rows).toEqual([[1], [2]]);
  // Nobody owns the new schema, so nobody reads it until an administrator gives it to someone.
  await expect(lake.admin.query("FROM outside.t")).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
  await lake.admin.projects.setSchemaOwner({ project: "lake", schema: "outside", owner: "admin@localhost" });
  expect((await lake.admin.query("FROM outside.t")).rows).toEqual([[3]]);

  const flag = { type: "lakehouse.commit.out_of_band" };
  await expect
    .poll(() => eventsFrom(snapshotId + 1))
    .toMatchObject([
      { type: "lakehouse.table.committed", subject: "main.inside", data: { statementIds: [] } },
      flag,
      flag,
      { type: "lakehouse.table.created", subject: "outside.t" },
      flag,
    ]);
});

const end = async () => (await lake.admin.events.readEvents({ after: "now" })).cursor;
const told = ({ type, data }: StreamedEvent) => `${type.slice(10)} ${data?.table ?? data?.target ?? ""}`.trim();

/** Resolves once everything that has happened is in the log. */
async function logged(): Promise<void> {
  const [after, name] = [await end(), `t${crypto.randomUUID().slice(0, 8)}`];
  await lake.admin.query(`CREATE TABLE main.${name} (n INTEGER)`);
  for await (const _ of lake.admin.followEvents({ after, table: `main.${name}` })) return;
}

async function seenBy(client: LakehouseClient, after: string): Promise<string[]> {
  return (await client.events.readEvents({ after, pageSize: 1000 })).events.map(told);
}

test("each caller gets the events that their grants allow, and an unknown type reaches only overseers", async () => {
  const [owner, reader, narrowed, stranger] = (await Promise.all(
    ["owner", "reader", "narrowed", "stranger"].map(async (name) => (await lake.user(`${name}@example.com`)).client),
  )) as [LakehouseClient, LakehouseClient, LakehouseClient, LakehouseClient];
  const shop = { project: "lake", schema: "shop" };
  const grant = (grantee: string, table: string) =>
    owner.projects.createGrant({ ...shop, table, privilege: Privilege.READ, grantee: `${grantee}@example.com` });
  await lake.admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.CREATE_SCHEMA,
    grantee: "owner@example.com",
  });
  await owner.query("CREATE SCHEMA shop");
  await owner.query("CREATE TABLE shop.secret AS SELECT 1 AS n");
  await owner.query("CREATE TABLE shop.open AS SELECT 1 AS n");
  await owner.query("CREATE TABLE shop.filtered AS SELECT 1 AS n");
  await grant("reader", "open");
  await grant("narrowed", "filtered");
  await logged();

  const after = await end();
  await owner.policies.setPolicy({ ...shop, table: "filtered", filter: "n < 424242" });
  for (const table of ["secret", "open", "filtered"])
    await owner.imports.importFile({ ...shop, table, fileName: "a.csv" }, Buffer.from("n\n535353\n"));
  await askPostgres(
    lake.controlUrl,
    `INSERT INTO catalog.events (type, project, subject, data, schema_id)
     SELECT 'lakehouse.table.unheard_of', 'lake', '', '{"table": "shop.open"}', id FROM catalog.schemas WHERE name = 'shop'`,
  );
  await expect.poll(() => seenBy(owner, after)).toContain("drop.loaded shop.filtered");
  await logged();

  const ofImport = (table: string) => [
    `drop.landed shop.${table}`,
    `drop.loaded shop.${table}`,
    `table.committed ${table}`,
  ];
  const owners = ["governance.changed shop.filtered", ...["secret", "open", "filtered"].flatMap(ofImport)];
  expect((await seenBy(owner, after)).sort()).toEqual(owners.sort());
  expect((await seenBy(reader, after)).sort()).toEqual(ofImport("open"));
  expect(await seenBy(narrowed, after)).toEqual(["table.committed filtered"]);
  expect(await seenBy(stranger, "0")).toEqual([]);
  expect(await seenBy(lake.admin, after)).toEqual(expect.arrayContaining([...owners, "table.unheard_of shop.open"]));
  const all = await fetch(`${lake.url}/v1/events?pageSize=1000`, {
    headers: { Authorization: `Bearer ${lake.adminToken}` },
  });
  expect(await all.text()).not.toMatch(/n < 424242|\b535353\b/);

  // A new schema of the same name has none of the old one's events.
  await owner.query("DROP SCHEMA shop CASCADE");
  await owner.query("CREATE SCHEMA shop");
  await owner.query("CREATE TABLE shop.open (n INTEGER)");
  await grant("stranger", "open");
  await logged();
  expect(await seenBy(stranger, "0")).toEqual(["table.created open"]);
});

test("an event that commits late is not passed by", async () => {
  await using late = await openSession(lake.controlUrl);
  await late.query(
    "BEGIN; INSERT INTO catalog.events (type, project, subject, data) VALUES ('lakehouse.test.late', '', '', '{}')",
  );
  await logged();
  const after = await end();
  await late.query("COMMIT");
  await expect.poll(() => seenBy(lake.admin, after)).toContain("test.late");
});

test("pages, gRPC and server-sent events give the same events, and go on from a cursor", async () => {
  const after = await end();
  const since = timestampFromDate(new Date());
  await lake.admin.query("CREATE TABLE main.paged (n INTEGER)");
  for (const n of [1, 2]) await lake.admin.query(`INSERT INTO main.paged VALUES (${n})`);
  await logged();
  const filter = { table: "main.paged", types: ["lakehouse.table"] };
  const first = await lake.admin.events.readEvents({ ...filter, after, pageSize: 1 });
  const rest = await lake.admin.events.readEvents({ ...filter, after: first.cursor });
  const events = [...first.events, ...rest.events];
  expect([first.more, rest.more]).toEqual([true, false]);
  expect(events.map(told)).toEqual(["table.created paged", "table.committed paged", "table.committed paged"]);
  expect((await lake.admin.events.readEvents({ ...filter, since })).events).toEqual(events);

  const grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
  onTestFinished(grpc.close);
  const followed = await grpc
    .open(EventService.method.followEvents, { ...filter, after })
    .take(3)
    .toArray();
  expect(followed.map(({ event }) => event)).toEqual(events);

  const response = await fetch(`${lake.url}/v1/events:follow?table=main.paged&after=0`, {
    headers: { Authorization: `Bearer ${lake.adminToken}`, "Last-Event-ID": String(events[1]?.cursor) },
  });
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  let text = "";
  for await (const chunk of response.body ?? []) {
    text += Buffer.from(chunk);
    if (text.includes("\n\n")) break;
  }
  const [, id, data = ""] = /^id: (\d+)\ndata: (.*)\n\n/.exec(text) ?? [];
  const { cursor, time, ...streamed } = JSON.parse(data);
  expect([id, cursor]).toEqual([events[2]?.cursor, events[2]?.cursor]);
  await expect.poll(() => eventsFrom(0)).toContainEqual({ ...streamed, time: new Date(time).toISOString() });

  for (const [request, reason] of [
    [{ after: "x" }, "INVALID_REQUEST"],
    [{ types: ["table"] }, "INVALID_REQUEST"],
    [{ project: "absent" }, "NOT_FOUND"],
    [{ after: "999999999" }, "FAILED_PRECONDITION"],
  ] as [object, string][]) {
    await expect(lake.admin.followEvents(request).next()).rejects.toMatchObject({ reason });
  }
  await askPostgres(lake.controlUrl, "DELETE FROM catalog.events WHERE sequence <= 2");
  await expect(lake.admin.events.readEvents({ after: "1" })).rejects.toThrow("have expired");

  // As a restore does: a cursor from after the backup stays refused, however far the log grows.
  const kept = await end();
  await askPostgres(lake.controlUrl, "SELECT catalog.after_restore_events()");
  await logged();
  await expect(lake.admin.events.readEvents({ after: String(Number(kept) + 1) })).rejects.toThrow("was restored");
  expect((await lake.admin.events.readEvents({ after: kept })).events).toHaveLength(1);
});

test("a follower's stream ends when their token is revoked", async () => {
  const { client } = await lake.user("leaver@example.com");
  const stream = client.events.followEvents({});
  await stream.next();
  await lake.admin.identity.updatePrincipal({ name: "leaver@example.com", disabled: true });
  await expect(Array.fromAsync(stream)).rejects.toMatchObject({ reason: "UNAUTHENTICATED" });
});

test("writes and loads reach OpenLineage, which holds nothing up while it is down", async () => {
  lineage.answerWith(503);
  await lake.admin.query("CREATE TABLE main.origin AS SELECT 'private' AS word");
  const { statementId, snapshotId } = await lake.admin.query(
    "CREATE TABLE main.made AS FROM main.origin WHERE word = 'private'",
  );
  const into = { project: "lake", schema: "main", table: "made" };
  await lake.admin.imports.importFile({ ...into, fileName: "a.csv" }, Buffer.from("word\nprivate\n"));
  await lake.admin.sources.setSource({ project: "lake", name: "feed", source: { schema: "main", table: "made" } });
  await lake.admin.loads.uploadDrop(
    { project: "lake", source: "feed", fileName: "b.csv", noWait: true },
    Buffer.from('a,b\n1,"2'),
  );
  await logged();
  const runs = () => lineage.bodies.filter(({ job }) => job.name.endsWith("main.made"));
  expect(runs()).toEqual([]);

  lineage.answerWith(200);
  await expect
    .poll(() =>
      runs()
        .map(({ job, eventType }) => `${job.name.split(".")[0]} ${eventType}`)
        .sort(),
    )
    .toEqual(["definition COMPLETE", "definition START", "load COMPLETE", "load FAIL", "load START", "load START"]);
  expect(
    runs()
      .filter(({ run }) => run.runId === statementId)
      .at(-1),
  ).toMatchObject({
    schemaURL: "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent",
    inputs: [{ namespace: "test", name: "lake.main.origin" }],
    outputs: [
      {
        name: "lake.main.made",
        facets: {
          version: { datasetVersion: String(snapshotId) },
          lifecycleStateChange: { lifecycleStateChange: "CREATE" },
          columnLineage: {
            fields: {
              word: {
                inputFields: [{ name: "lake.main.origin", field: "word", transformations: [{ subtype: "IDENTITY" }] }],
              },
            },
          },
        },
        outputFacets: { outputStatistics: { rowCount: 1 } },
      },
    ],
  });
  expect(lineage.lastHeaders().authorization).toBe("Bearer key");
  expect(JSON.stringify(lineage.bodies)).not.toContain("private");
});

test("`events --follow` misses nothing across a restart of the lake", async () => {
  const variables = { LAKEHOUSE_URL: lake.url, LAKEHOUSE_TOKEN: lake.adminToken, HOME: lake.folder };
  const args = ["events", "--follow", "--format", "json", "--table", "main.followed"];
  const cli = await startServer(args, variables, "Following events");
  onTestFinished(() => void cli.stop());
  await lake.admin.query("CREATE TABLE main.followed (n INTEGER)");
  await lake.process.restart();
  await lake.admin.query("INSERT INTO main.followed VALUES (1)");
  const types = (output: string) => output.match(/^\{.*/gm)?.map((line) => JSON.parse(line).type);
  const expected = ["lakehouse.table.created", "lakehouse.table.committed"];
  await expect.poll(() => types(cli.output())).toEqual(expected);
  expect(cli.output()).toContain("This gateway is stopping");
  expect(await cli.stop("SIGINT")).toBe(0);
  expect(types((await lake.cli(args.filter((arg) => arg !== "--follow"))).stdout)).toEqual(expected);
});
