/** Every commit is settled and announced, whoever made it and whether or not NATS is there. */
import { join } from "node:path";
import { startNats } from "@lakehouse/testing/nats";
import type { Server } from "@lakehouse/testing/programs";
import { freePorts } from "@lakehouse/testing/servers";
import { jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type Lake, startLake } from "./harness/lake.ts";
import { openOracle } from "./harness/oracle.ts";
import { repository } from "./harness/programs.ts";

let lake: Lake;
let nats: Server;
let port: number;
const startOwnNats = () => startNats(join(lake.folder, "nats"), port);

beforeAll(async () => {
  [port] = await freePorts(1);
  lake = await startLake({ environment: { LAKEHOUSE_NATS_URL: `nats://127.0.0.1:${port}` } });
  nats = await startOwnNats();
});
afterAll(async () => {
  await nats.stop();
  await lake.stop();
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

test("commits that are made behind the lake's back are settled and flagged", async () => {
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
