/** Shares, as their owners and the protocol's clients meet them. test/soak has the Python client, S3 and replicas. */
import { readFile } from "node:fs/promises";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Lake, startLake, type User } from "./harness/lake.ts";
import { objectsOf } from "./harness/objects.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";
import { download, type Recipient, type Reply, recipientWith } from "./harness/recipient.ts";

const project = "lake";
const perMinute = 60;
let lake: Lake;
let oracle: Oracle;
let olga: User;

beforeAll(async () => {
  const environment = { LAKEHOUSE_SHARE_FILE_BYTES: "1KB", LAKEHOUSE_SHARE_REQUESTS_PER_MINUTE: String(perMinute) };
  [lake, oracle] = await Promise.all([startLake({ environment }), openOracle()]);
  olga = await sharer("olga@example.com");
  await run(
    "CREATE SCHEMA sales",
    `CREATE TABLE sales.orders AS FROM (VALUES (1, 'Acme', 'eu', 'card-1111', 'ann@x.com'), (2, 'Acme', 'us', 'card-2222', 'bo@x.com'),
       (3, 'Bolt', 'eu', 'card-3333', 'cy@x.com'), (4, 'Acme', 'eu', 'card-4444', 'di@x.com')) t(id, partner, region, card, email)`,
  );
});
afterAll(async () => {
  oracle?.close();
  await lake?.stop();
});

async function sharer(grantee: string): Promise<User> {
  const user = await lake.user(grantee);
  for (const privilege of [Privilege.CREATE_SCHEMA, Privilege.SHARE])
    await lake.admin.projects.createGrant({ project, privilege, grantee });
  return user;
}

async function run(...statements: string[]): Promise<void> {
  for (const sql of statements) await olga.client.query(sql);
}

function add(share: string, name: string, policy: object = {}, owner = olga) {
  const [schema, table] = name.split(".");
  return owner.client.shares.setSharedTable({ project, share, schema, table, ...policy });
}

async function invite(share: string, label: string, owner = olga): Promise<Recipient> {
  return recipientWith((await owner.client.shares.createRecipient({ project, share, label })).profile, share);
}

/** A new share of these tables, and a recipient with its name. */
async function shareOf(share: string, tables: Record<string, object>, owner = olga): Promise<Recipient> {
  await owner.client.shares.createShare({ project, name: share });
  for (const [name, policy] of Object.entries(tables)) await add(share, name, policy, owner);
  return invite(share, share, owner);
}

async function rowsOf(reply: Reply | Promise<Reply>, list = "*"): Promise<unknown[][]> {
  const paths = await download(await reply, lake.folder);
  if (paths.length === 0) return [];
  return (
    await oracle.query(`SELECT ${list} FROM read_parquet(${JSON.stringify(paths).replaceAll('"', "'")}) ORDER BY ALL`)
  ).rows;
}

const refusalOf = ({ status, lines }: Reply) => [status, lines[0].errorCode, lines[0].message];
const blank = (column: string) => ({ column, kind: MaskKind.BLANK });
const trailOf = async (label: string, action = "lakehouse") =>
  (await lake.admin.audit.listAuditRecords({ principal: `recipient:${label}`, action })).records.toReversed();

describe("what a recipient gets", () => {
  test("is the table under its own policy, its tags' and the share's, from the command line to the files", async () => {
    await run("CREATE TABLE sales.revenue AS FROM sales.orders", "DELETE FROM sales.revenue WHERE id = 4");
    const table = { project, schema: "sales", table: "revenue" };
    await lake.admin.identity.createGroup({ name: "staff" });
    await lake.admin.identity.addGroupMember({ group: "staff", principal: "olga@example.com" });
    await olga.client.policies.setPolicy({ ...table, filter: "region = 'eu'", exemptGroups: ["staff"] });
    await olga.client.policies.setTag({ ...table, column: "card", tag: "pci" });
    await lake.admin.policies.setTagPolicy({
      project,
      tag: "pci",
      mask: { kind: MaskKind.BLANK },
      exemptGroups: ["staff"],
    });

    const cli = async (...args: string[]) => {
      const { code, stdout, stderr } = await lake.cli(["share", ...args], olga);
      expect(code, stderr).toBe(0);
      return stdout;
    };
    await cli("create", "finance");
    await cli("add", "finance", "sales.revenue", "--filter", "partner = @me", "--mask", "email=digest");
    const acme = recipientWith(await cli("recipient", "finance", "Acme"), "finance");
    const bolt = await invite("finance", "Bolt");
    expect(JSON.parse(acme.profile)).toMatchObject({
      shareCredentialsVersion: 1,
      endpoint: `${lake.sharingUrl}/delta-sharing`,
    });
    expect(await cli("show", "finance")).toMatch(/sales\.revenue.*partner = @me.*email=digest/);

    const digest = expect.stringMatching(/^[0-9a-f]{64}$/);
    const { cursor: after } = await olga.client.events.readEvents({ after: "now" });
    const reply = await acme.query("sales.revenue");
    expect(await rowsOf(reply)).toEqual([[1, "Acme", "eu", null, digest]]);
    expect(await rowsOf(bolt.query("sales.revenue"))).toEqual([[3, "Bolt", "eu", null, digest]]);
    const reads = async () =>
      (await olga.client.events.readEvents({ after })).events.filter(({ type }) => type === "lakehouse.share.read");
    await expect
      .poll(reads)
      .toMatchObject([
        { data: { share: "finance", recipient: "Acme", table: "sales.revenue", version: "1", rowCount: "1" } },
        { data: { recipient: "Bolt" } },
      ]);
    // A footer's statistics aren't compressed.
    const [path = ""] = await download(reply, lake.folder);
    expect(reply.text + (await readFile(path, "latin1"))).not.toMatch(/card-|@x\.com|Bolt/);
    expect(new URL(reply.files[0]?.url ?? "").pathname).toMatch(/^[\w./-]+$/);
  });

  test("@user_id is the recipient's id, a label stays text, and a filter may look up a table", async () => {
    await run("CREATE TABLE sales.entitled (who TEXT, id INT)");
    const filter = "id IN (SELECT id FROM sales.entitled WHERE who IN (@user_id, @me))";
    await shareOf("lookup", { "sales.orders": { filter } });
    const label = "x') OR ('{SNAPSHOT_ID}' = \"é";
    const { profile, recipient } = await olga.client.shares.createRecipient({ project, share: "lookup", label });
    const odd = recipientWith(profile, "lookup");
    expect((await odd.query("sales.orders")).files).toEqual([]);
    await olga.client.query("INSERT INTO sales.entitled VALUES (?, 2), (?, 3), ('other', 1)", {
      parameters: [recipient?.recipientId ?? "", label],
    });
    expect(await rowsOf(odd.query("sales.orders"), "id")).toEqual([[2], [3]]);
    expect((await odd.query("sales.entitled")).status).toBe(404);
  });

  test("a view shares only its owner's tables, under their policies, and tells nothing of a failure", async () => {
    const other = await sharer("other@example.com");
    await other.client.query("CREATE SCHEMA hr");
    await other.client.query("CREATE TABLE hr.pay AS SELECT 1 AS salary");
    await other.client.projects.createGrant({
      project,
      privilege: Privilege.READ,
      schema: "hr",
      grantee: "olga@example.com",
    });
    await run(
      "CREATE VIEW sales.totals AS SELECT sum(id) AS total FROM sales.revenue",
      "CREATE VIEW sales.leak AS FROM hr.pay",
      "CREATE VIEW sales.failing AS SELECT card::INT AS n FROM sales.orders",
    );
    const views = await shareOf("views", { "sales.totals": {}, "sales.failing": {} });
    expect(await rowsOf(views.query("sales.totals"))).toEqual([["4"]]);
    await expect(add("views", "hr.pay")).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
    await expect(add("views", "sales.leak")).rejects.toThrow("has another owner");

    await run("CREATE OR REPLACE VIEW sales.totals AS FROM hr.pay");
    const [replaced, failed] = [await views.query("sales.totals"), await views.query("sales.failing")];
    expect([replaced.status, failed.status]).toEqual([400, 400]);
    expect(replaced.text + failed.text).not.toMatch(/hr|pay|card/);
    const { tables } = await olga.client.shares.listSharedTables({ project, share: "views" });
    expect(tables.map(({ problem }) => problem)).toEqual(["", expect.stringContaining("has another owner")]);
  });

  test("a share follows a table's name and a column's, and ends with the schema", async () => {
    await run("CREATE SCHEMA moving", "CREATE TABLE moving.a AS SELECT 1 AS id, 'secret' AS s");
    const moving = await shareOf("moving", { "moving.a": { masks: [blank("s")] } });
    await run("ALTER TABLE moving.a RENAME COLUMN s TO t", "ALTER TABLE moving.a RENAME TO b");
    expect(await rowsOf(moving.query("moving.b"))).toEqual([[1, null]]);
    expect((await moving.query("moving.a")).status).toBe(404);
    await run("CREATE TABLE moving.a AS SELECT 2 AS id, 'secret' AS s, 'secret' AS t");
    expect(await rowsOf(moving.query("moving.a"))).toEqual([[2, null, null]]);
    await run("CREATE OR REPLACE TABLE moving.a AS SELECT 3 AS id, 'secret' AS renamed");
    expect((await moving.query("moving.a")).status).toBe(400);
    await run("DROP SCHEMA moving CASCADE", "CREATE SCHEMA moving", "CREATE TABLE moving.b AS SELECT 4 AS id");
    expect((await moving.query("moving.b")).status).toBe(404);
  });
});

describe("exports", () => {
  test("are written once for each effective policy and state, and again if they go missing", async () => {
    await run("CREATE TABLE sales.stock AS SELECT 1 AS id, 30 AS age");
    const first = await shareOf("once", { "sales.stock": { filter: "id > 0" } });
    const second = await invite("once", "twice");
    const replies = await Promise.all([first, second, first, second].map((each) => each.query("sales.stock")));
    expect(new Set(replies.map(({ files }) => files[0]?.id)).size).toBe(1);
    const exports = async () => [
      ...(await trailOf("once", "lakehouse.statement")),
      ...(await trailOf("twice", "lakehouse.statement")),
    ];
    expect(await exports()).toMatchObject([{ action: "lakehouse.statement.export", details: { share: "once" } }]);

    await run("INSERT INTO sales.entitled VALUES ('unrelated', 0)");
    const objects = objectsOf(lake.storage);
    const name = replies[0]?.files[0]?.url.split("/").at(-1) ?? "";
    const key = (await objects.list("_system/shares/")).find((each) => each.endsWith(name)) ?? "";
    await objects.delete(key);
    const again = await first.query("sales.stock");
    expect([again.version, await rowsOf(again), (await exports()).length]).toEqual([1, [[1, 30]], 2]);

    await run("INSERT INTO sales.stock VALUES (2, 40)");
    expect(await first.version("sales.stock")).toBe(2);
    await add("once", "sales.stock", { filter: "id > 1" });
    const narrowed = await first.query("sales.stock");
    expect([narrowed.version, await rowsOf(narrowed)]).toEqual([3, [[2, 40]]]);
  });

  test("of a table in use are written after a commit, before anyone asks", async () => {
    await run("CREATE TABLE sales.live AS SELECT 1 AS id");
    const live = await shareOf("live", { "sales.live": {} });
    await live.query("sales.live");
    await run("INSERT INTO sales.live VALUES (2)");
    const exports = async () => (await trailOf("live", "lakehouse.statement")).map(({ details }) => details?.ahead);
    await expect.poll(exports).toEqual([false, true]);
    expect(await rowsOf(live.query("sales.live"))).toEqual([[1], [2]]);
    expect(await exports()).toEqual([false, true]);
  });

  test("come in several files with true statistics, which hints prune", async () => {
    await run(`CREATE TABLE sales.big AS SELECT i - 200000 AS id, ((i - 200000) / 8)::DECIMAL(25,3) AS amount,
      CASE WHEN i = 399999 THEN chr(65279) || 'a' ELSE 'row ' || i END AS name FROM range(400000) t(i)`);
    const big = await shareOf("big", { "sales.big": {} });
    const all = await big.query("sales.big");
    expect(all.files.length).toBeGreaterThan(2);
    for (const file of all.files) {
      const { numRecords, minValues, maxValues } = JSON.parse(file.stats);
      const list =
        "count(*)::INT, min(id)::INT, max(id)::INT, min(amount)::DOUBLE, max(amount)::DOUBLE, hex(max(name))";
      const name = Buffer.from(maxValues.name).toString("hex").toUpperCase();
      expect(await rowsOf({ ...all, files: [file] }, list)).toEqual([
        [numRecords, minValues.id, maxValues.id, minValues.amount, maxValues.amount, name],
      ]);
    }
    const children = [
      { op: "column", name: "id", valueType: "long" },
      { op: "literal", value: "-199999", valueType: "long" },
    ];
    for (const hint of [
      { jsonPredicateHints: JSON.stringify({ op: "equal", children }) },
      { predicateHints: ["id < -199998"] },
    ]) {
      const pruned = await big.query("sales.big", hint);
      expect([pruned.files.length, await rowsOf(pruned, "min(id)")]).toEqual([1, [["-200000"]]]);
    }
    expect((await big.query("sales.big", { limitHint: 10 })).files).toHaveLength(1);
    expect((await big.query("sales.big", { predicateHints: ["what?"], limitHint: 10 })).files).toHaveLength(
      all.files.length,
    );
  });
});

describe("the protocol", () => {
  test("lists a page at a time, in one line of ASCII, whatever the case of a name", async () => {
    await run("CREATE SCHEMA extra", 'CREATE TABLE extra.t AS SELECT 1 AS "größe\u2028"');
    const lister = await shareOf("lists", { "sales.orders": {}, "sales.entitled": {}, "extra.t": {} });
    async function names(path: string): Promise<string[]> {
      const found = [];
      for (let token = (await lister.ask(`${path}?maxResults=0`)).lines[0].nextPageToken; token !== undefined; ) {
        const [{ items, nextPageToken }] = (await lister.ask(`${path}?maxResults=2&pageToken=${token}`)).lines;
        found.push(items.map(({ name }: { name: string }) => name).join());
        token = nextPageToken;
      }
      return found;
    }
    expect(await names("/shares")).toEqual(["lists"]);
    expect(await names("/shares/LISTS/schemas")).toEqual(["extra,sales"]);
    expect(await names("/shares/lists/schemas/Sales/tables")).toEqual(["entitled,orders"]);
    expect(await names("/shares/lists/all-tables")).toEqual(["t,entitled", "orders"]);
    expect((await lister.ask("/shares/lists")).lines).toMatchObject([{ share: { name: "lists" } }]);

    const headers = { "delta-sharing-capabilities": "responseformat=delta,parquet;readerfeatures=deletionvectors" };
    const metadata = await lister.ask(`${lister.pathOf("EXTRA.T")}/metadata`, { headers });
    expect(metadata.text).toMatch(/^[ -~]+\n[ -~]+\n$/);
    expect(metadata.headers.get("delta-sharing-capabilities")).toBe("responseformat=parquet");
    expect(JSON.parse(metadata.lines[1].metaData.schemaString).fields).toEqual([
      { name: "größe\u2028", type: "integer", nullable: true, metadata: {} },
    ]);
    expect([metadata.version, (await lister.ask(lister.pathOf("extra.t"), { method: "HEAD" })).version]).toEqual([
      1, 1,
    ]);
  });

  test("refuses clearly what it doesn't offer, and takes what Spark adds", async () => {
    const spark = await shareOf("spark", { "sales.orders": {} });
    const path = spark.pathOf("sales.orders");
    const post = (body: string) => spark.ask(`${path}/query`, { method: "POST", body });
    const refused: [Promise<Reply>, RegExp][] = [
      [spark.query("sales.orders", { version: 0 }), /history/],
      [spark.query("sales.orders", { startingVersion: 1 }), /history/],
      [spark.ask(`${path}/version?startingTimestamp=2020-01-01T00:00:00Z`), /history/],
      [spark.ask(`${path}/metadata?version=0`), /history/],
      [spark.ask(`${path}/changes?startingVersion=0`), /change feed/],
      [
        spark.query("sales.orders", {}, { "delta-sharing-capabilities": "responseFormat=delta" }),
        /Delta response format/,
      ],
      [spark.query("sales.orders", {}, { fileidhash: "md5" }), /fileidhash/],
      [spark.query("sales.orders", { limitHint: "3" }), /limitHint/],
      [spark.query("sales.orders", { refreshToken: "abc" }), /refreshToken/],
      [post("{"), /not JSON/],
      [post(" ".repeat(2 ** 21)), /larger than/],
      [spark.ask("/shares?maxResults=-1"), /maxResults/],
      [spark.ask("/shares?pageToken=*"), /pageToken/],
      [spark.ask(`${spark.pathOf("sales.%00")}/version`), /NUL/],
    ];
    for (const [reply, message] of refused)
      expect(refusalOf(await reply)).toEqual([400, expect.any(String), expect.stringMatching(message)]);
    expect(await trailOf("spark", "lakehouse.share.refuse")).toHaveLength(refused.length);

    expect((await post("")).lines.map((line) => Object.keys(line).join())).toEqual(["protocol", "metaData", "file"]);
    const ended = await spark.query(
      "sales.orders",
      { version: null, idempotency_key: "k", maxFiles: 5 },
      { fileidhash: "Parquet" },
    );
    expect([ended.headers.get("fileidhash"), Object.keys(ended.lines.at(-1))]).toEqual([
      "parquet",
      ["endStreamAction"],
    ]);
  });

  test("a refresh token keeps a job's files through new rows, but not through a new policy or for another", async () => {
    await run("CREATE TABLE sales.job AS SELECT 1 AS id");
    const job = await shareOf("job", { "sales.job": {} });
    const begun = await job.query("sales.job", { includeRefreshToken: true });
    const { refreshToken } = begun.lines.at(-1).endStreamAction;
    await run("INSERT INTO sales.job VALUES (2)");
    const refreshed = await job.query("sales.job", { refreshToken });
    expect([refreshed.version, refreshed.files.map(({ id }) => id)]).toEqual([1, [begun.files[0]?.id]]);
    expect((await (await invite("job", "late")).query("sales.job", { refreshToken })).status).toBe(400);
    await add("job", "sales.job", { filter: "id = 2" });
    expect((await job.query("sales.job", { refreshToken })).status).toBe(400);
  });

  test("a link serves ranges, can't be altered, and ends with its token", async () => {
    const links = await shareOf("links", { "sales.orders": {} });
    const [{ url = "", size = 0 } = {}] = (await links.query("sales.orders")).files;
    const get = async (Range: string) => {
      const response = await fetch(url, { headers: { Range } });
      return [response.status, response.headers.get("Content-Range"), await response.text()];
    };
    expect(await get("bytes=0-3")).toEqual([206, `bytes 0-3/${size}`, "PAR1"]);
    expect(await get("bytes=-4")).toEqual([206, `bytes ${size - 4}-${size - 1}/${size}`, "PAR1"]);
    expect(await get(`bytes=${size - 4}-${size + 9}`)).toEqual(await get("bytes=-4"));
    expect(await get(`bytes=${size}-`)).toEqual([416, `bytes */${size}`, ""]);
    expect((await fetch(url, { method: "HEAD" })).headers.get("Content-Length")).toBe(String(size));

    const signed = url.split("/").at(-2) ?? "";
    const altered = Buffer.from(signed, "base64url").toString("latin1").replace("part-0", "part-1");
    expect((await fetch(url.replace(signed, Buffer.from(altered, "latin1").toString("base64url")))).status).toBe(401);
    await olga.client.shares.revokeRecipient({ project, share: "links", label: "links" });
    expect((await fetch(url)).status).toBe(401);
  });
});

describe("who may do what", () => {
  test("a recipient reaches nothing of another's, and nothing else of the lake", async () => {
    const alone = await shareOf("alone", { "sales.orders": {} });
    const as = (share: string) => recipientWith(alone.profile, share);
    const answers = async (share: string, table: string) =>
      [await as(share).ask(`/shares/${share}/all-tables`), await as(share).query(table), await alone.query(table)].map(
        (reply) => refusalOf(reply).join().replace(share, "").replace(table, ""),
      );
    expect(await answers("finance", "sales.revenue")).toEqual(await answers("missing", "sales.absent"));
    expect((await alone.query("sales.revenue")).status).toBe(404);

    const token = JSON.parse(alone.profile).bearerToken;
    const init = { method: "POST", body: '{"sql": "SELECT 1"}' };
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    expect((await fetch(`${lake.url}/v1/statements`, { ...init, headers })).status).toBe(401);
    expect((await alone.ask("/shares", { headers: { Authorization: `Bearer ${olga.token}` } })).status).toBe(401);
  });

  test("a token expires, is rotated and is revoked, and each request is audited under its label", async () => {
    const old = await shareOf("tokens", { "sales.orders": {} });
    const who = { project, share: "tokens", label: "tokens" };
    await old.query("sales.orders");
    const rotated = recipientWith((await olga.client.shares.rotateRecipient(who)).profile, "tokens");
    expect([(await old.ask("/shares")).status, (await rotated.ask("/shares")).status]).toEqual([401, 200]);
    await lake.admin.shares.revokeShare(who);
    expect((await rotated.query("sales.orders")).text).toContain("revoked");
    expect((await trailOf("tokens", "lakehouse.share")).map(({ action, target }) => `${action} ${target}`)).toEqual([
      "lakehouse.share.read sales.orders",
      "lakehouse.share.refuse ",
      "lakehouse.share.list ",
      "lakehouse.share.refuse sales.orders",
    ]);
    const { readers } = await lake.admin.audit.listTableReaders({ project, schema: "sales", table: "orders" });
    const reader = readers.find(({ principal }) => principal === "recipient:tokens");
    expect([reader?.readCount, reader?.access[0]?.reason]).toEqual([1n, "the share tokens of sales.orders"]);

    const brief = recipientWith(
      (await olga.client.shares.rotateRecipient({ ...who, lifetimeSeconds: 1 })).profile,
      "tokens",
    );
    await expect.poll(async () => (await brief.ask("/shares")).text, { interval: 300 }).toContain("has expired");
  });

  test("the rate limit is each recipient's own", async () => {
    const greedy = await shareOf("greedy", {});
    const replies = await Promise.all(Array.from({ length: perMinute + 3 }, () => greedy.ask("/shares")));
    expect(replies.filter(({ status }) => status === 429)).toHaveLength(3);
    expect(await trailOf("greedy")).toHaveLength(perMinute + 3);
    expect((await (await invite("greedy", "modest")).ask("/shares")).status).toBe(200);
  });

  test("a share serves only while its owner owns the table and may share, and says so to both", async () => {
    const leaver = await sharer("leaver@example.com");
    await leaver.client.query("CREATE SCHEMA lent");
    await leaver.client.query("CREATE TABLE lent.t AS SELECT 1 AS id");
    const guest = await shareOf("lent", { "lent.t": {} }, leaver);
    const own = (owner: string) => lake.admin.projects.setSchemaOwner({ project, schema: "lent", owner });
    await own("olga@example.com");
    const lost = expect.stringContaining("its owner no longer owns");
    expect(refusalOf(await guest.query("lent.t"))).toEqual([403, "PERMISSION_DENIED", lost]);
    expect((await leaver.client.shares.listShares({ project })).shares).toMatchObject([
      { name: "lent", problem: lost },
    ]);
    await own("leaver@example.com");
    expect((await guest.query("lent.t")).status).toBe(200);

    await lake.admin.projects.revokeGrant({ project, privilege: Privilege.SHARE, grantee: "leaver@example.com" });
    expect((await guest.query("lent.t")).text).toContain("suspended");
    await expect(invite("lent", "more", leaver)).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
    await lake.admin.identity.handOver({ name: "leaver@example.com", to: "olga@example.com" });
    expect(await rowsOf(guest.query("lent.t"))).toEqual([[1]]);
  });

  test("an administrator lists and ends any share, but neither widens it nor reads its filters", async () => {
    const guest = await shareOf("watched", { "sales.orders": { filter: "id = 1" } });
    const share = { project, share: "watched" };
    const stranger = await lake.user("stranger@example.com");
    await expect(stranger.client.shares.createShare({ project, name: "mine" })).rejects.toThrow("may not share");
    await expect(stranger.client.shares.deleteShare(share)).rejects.toMatchObject({ reason: "NOT_FOUND" });
    expect((await stranger.client.shares.listShares({ project })).shares).toEqual([]);
    await expect(add("watched", "sales.orders", { filter: "nope = 1" })).rejects.toThrow(/doesn't fit.*nope/);

    const { shares } = lake.admin;
    expect((await shares.listShares({ project })).shares.map(({ name }) => name)).toContain("watched");
    expect((await shares.listSharedTables(share)).tables).toMatchObject([{ table: "orders", policies: [] }]);
    for (const method of [shares.createRecipient, shares.rotateRecipient])
      await expect(method({ ...share, label: "watched" })).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });
    await shares.deleteShare(share);
    await shareOf("watched", { "sales.orders": {} });
    expect((await guest.query("sales.orders")).status).toBe(401);
  });
});
