/** Shares through the real `delta-sharing` Python client, on both kinds of storage, with two replicas of the service. */
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { natsUrl } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster, storageKinds } from "../e2e/harness/lake.ts";
import { objectsOf } from "../e2e/harness/objects.ts";
import { type Oracle, openOracle } from "../e2e/harness/oracle.ts";
import { environmentOf, repository } from "../e2e/harness/programs.ts";
import { download, type Recipient, recipientWith } from "../e2e/harness/recipient.ts";

const project = "lake";

/** What a table holds, as SQL, and the value that Python must see, as Python. */
const storedTypes: [sql: string, python: string][] = [
  ["true", "True"],
  ["(-128)::TINYINT", "-128"],
  ["32767::SMALLINT", "32767"],
  ["(-2147483648)::INTEGER", "-2147483648"],
  ["9007199254740993::BIGINT", "9007199254740993"],
  ["255::UTINYINT", "255"],
  ["65535::USMALLINT", "65535"],
  ["4294967295::UINTEGER", "4294967295"],
  ["18446744073709551615::UBIGINT", "Decimal('18446744073709551615')"],
  ["0.5::FLOAT", "0.5"],
  ["'0.30000000000000004'::DOUBLE", "0.30000000000000004"],
  ["'-0.0'::DOUBLE", "-0.0"],
  ["'nan'::DOUBLE", "float('nan')"],
  ["-0.05::DECIMAL(2,2)", "Decimal('-0.05')"],
  ["'1234567890123456789012345678.0123456789'::DECIMAL(38,10)", "Decimal('1234567890123456789012345678.0123456789')"],
  ["chr(65279) || 'Zoë 東京 😀' || chr(8232) || chr(0)", "'\\ufeffZoë 東京 😀\\u2028\\x00'"],
  [`'{"a": 1.10}'::JSON`, `'{"a": 1.10}'`],
  ["'\\x00\\xFF'::BLOB", "b'\\x00\\xff'"],
  ["'123e4567-e89b-12d3-a456-426614174000'::UUID", "'123e4567-e89b-12d3-a456-426614174000'"],
  ["DATE '1500-02-28'", "date(1500, 2, 28)"],
  ["TIME '23:59:59.999999'", "'23:59:59.999999'"],
  ["TIMESTAMP '1969-12-31 23:59:59.123456'", "Timestamp('1969-12-31 23:59:59.123456', tz='UTC')"],
  ["TIMESTAMP_S '2020-01-02 03:04:05'", "Timestamp('2020-01-02 03:04:05', tz='UTC')"],
  ["TIMESTAMP_MS '2020-01-02 03:04:05.678'", "Timestamp('2020-01-02 03:04:05.678', tz='UTC')"],
  ["TIMESTAMP_NS '2020-01-02 03:04:05.123456789'", "'2020-01-02 03:04:05.123456789'"],
  ["TIMESTAMPTZ '2020-06-01 12:00:00+02'", "Timestamp('2020-06-01 10:00:00', tz='UTC')"],
  ["{'n': 1, 's': '1'}::VARIANT", `'{"n":1,"s":"1"}'`],
  ["'POINT(0.30000000000000004 2)'::GEOMETRY", "'POINT (0.30000000000000004 2)'"],
  ["[18446744073709551615::UBIGINT, NULL]", "[Decimal('18446744073709551615'), None]"],
  ["{'t': TIME '01:02:03', 'l': [[255::UTINYINT]]}", "{'t': '01:02:03', 'l': [[255]]}"],
  ["{'at': TIMESTAMP '2020-01-02 03:04:05'}", "{'at': Timestamp('2020-01-02 03:04:05', tz='UTC')}"],
  ["MAP {TIME '01:02:03': 4294967295::UINTEGER}", "[('01:02:03', 4294967295)]"],
];

/** Only a view can give these. */
const computedTypes: typeof storedTypes = [
  ["99999999999999999999999999999999999999::HUGEINT", "Decimal('99999999999999999999999999999999999999')"],
  ["9007199254740993::UHUGEINT", "Decimal('9007199254740993')"],
  ["-INTERVAL '1 month 2 days 0.000001 seconds'", "'-1 month -2 days -00:00:00.000001'"],
  ["TIMETZ '01:02:03+04'", "'01:02:03+04'"],
  ["'0101'::BIT", "'0101'"],
  ["'b'::ENUM('a', 'b')", "'b'"],
  ["union_value(n := 1)", `'{"n":1}'`],
  ["[1, 2]::INT[2]", "[1, 2]"],
  ["[INTERVAL 1 DAY]", "['1 day']"],
];

const selectOf = (cases: typeof storedTypes) => `SELECT ${cases.map(([sql], index) => `${sql} AS c${index}`)}`;

const revenue = `SELECT i AS id, ['Acme', 'Bolt', 'Çelik'][i % 3 + 1] AS partner, ['eu', 'us'][i % 2 + 1] AS region,
  (i / 7)::DECIMAL(12,2) AS amount, 'card-' || i % 50 AS card, 'Größe 東京 ' || i AS note FROM range(1000) t(i)`;

/** `plain` makes a value one whose text is the same only for the same value and type. */
const prelude = `
import delta_sharing, json, numpy, os, pandas, sys
from datetime import date, datetime
from decimal import Decimal
from pandas import Timestamp
profile = sys.argv[1]
load = lambda name, **options: delta_sharing.load_as_pandas(f"{profile}#{name}", **options)
def plain(v):
    if isinstance(v, (list, tuple, numpy.ndarray)): return [plain(each) for each in v]
    if isinstance(v, dict): return {key: plain(each) for key, each in v.items()}
    if isinstance(v, datetime): return v.isoformat()
    return repr(v.item() if isinstance(v, numpy.generic) else v)
`;

describe.each(storageKinds)("on %s storage", (storage) => {
  let lake: Cluster;
  let oracle: Oracle;
  let acme: Recipient;

  async function run(...statements: string[]): Promise<void> {
    for (const sql of statements) await lake.admin.query(sql);
  }

  const add = (table: string, policy: object = {}, share = "finance") =>
    lake.admin.shares.setSharedTable({ project, share, schema: "analytics", table, ...policy });
  const invite = async (label: string, share = "finance") =>
    recipientWith((await lake.admin.shares.createRecipient({ project, share, label })).profile, share);
  const exported = () => objectsOf(lake.storage).list("_system/shares/");
  const nameOf = ({ url }: { url: string }) => new URL(url).pathname.split("/").at(-1) ?? "";
  const isStored = async (file: { url: string }) => (await exported()).some((key) => key.endsWith(nameOf(file)));

  /** Runs lines of Python as a recipient, and gives the value of the last one. */
  async function python({ profile }: Recipient, ...lines: string[]): Promise<unknown> {
    const path = join(lake.folder, `${randomUUID()}.share`);
    await writeFile(path, profile);
    // Arrow's threads can abort an interpreter that shuts down in the usual way.
    const ending = `print(json.dumps(${lines.at(-1)}, default=str), flush=True)\nos._exit(0)`;
    const script = [prelude, ...lines.slice(0, -1), ending].join("\n");
    const program = join(repository, ".tools/python/bin/python");
    const { stdout } = await promisify(execFile)(program, ["-c", script, path], { env: environmentOf({}) });
    return JSON.parse(stdout);
  }

  beforeAll(async () => {
    oracle = await openOracle();
    lake = await startCluster({
      storage,
      replicas: { sharing: 2, maintenance: 1 },
      environment: { LAKEHOUSE_NATS_URL: await natsUrl(), LAKEHOUSE_SHARE_FILE_BYTES: "1MB" },
    });
    await run("CREATE SCHEMA analytics", `CREATE TABLE analytics.revenue AS ${revenue}`);
    await run("DELETE FROM analytics.revenue WHERE id % 10 = 0");
    await lake.admin.policies.setPolicy({ project, schema: "analytics", table: "revenue", filter: "region = 'eu'" });
    await lake.admin.shares.createShare({ project, name: "finance" });
    await add("revenue", { filter: "partner = @me", masks: [{ column: "card", kind: MaskKind.BLANK }] });
    acme = await invite("Acme");
  });
  afterAll(async () => {
    oracle?.close();
    await lake?.stop();
  });

  test("each recipient loads what the policy's oracle has, and the files hold nothing else", async () => {
    for (const [label, recipient] of [
      ["Acme", acme],
      ["Çelik", await invite("Çelik")],
    ] as const) {
      const expected = await oracle.query(`SELECT * REPLACE (id::INT AS id, NULL AS card) FROM (${revenue})
        WHERE id % 10 <> 0 AND region = 'eu' AND partner = '${label}' ORDER BY 1`);
      expect(expected.rows.length).toBeGreaterThan(100);
      const rows = 'load("finance.analytics.revenue").sort_values("id").values.tolist()';
      expect(await python(recipient, rows)).toEqual(expected.rows);

      const [path] = await download(await recipient.query("analytics.revenue"), lake.folder);
      expect((await oracle.query(`SELECT * REPLACE (id::INT AS id) FROM '${path}' ORDER BY 1`)).rows).toEqual(
        expected.rows,
      );
      // Every page unpacked, so that a value left in a dictionary would show too.
      const bytes = await python(
        recipient,
        `import pyarrow; data = open(${JSON.stringify(path)}, "rb").read(); text = data`,
        "starts = [at for at in range(len(data)) if data.startswith(bytes.fromhex('28b52ffd'), at)]",
        "for at in starts:",
        "    stream = pyarrow.CompressedInputStream(pyarrow.BufferReader(data[at:]), 'zstd')",
        "    try:",
        "        while piece := stream.read(1): text += piece",
        "    except OSError: pass",
        "text.decode('utf-8', 'replace')",
      );
      expect(bytes).toContain(String(expected.rows[50]?.[5]));
      expect(bytes).not.toMatch(/card-|Bolt|東京 (\d+0|\d*[13579])\D/);
    }
  });

  test("the client lists, and loads every type unchanged, nulls, and an empty table", async () => {
    await run(
      `CREATE TABLE analytics.types AS ${selectOf(storedTypes)}`,
      "CREATE TABLE analytics.empty AS FROM analytics.types LIMIT 0",
      "CREATE TABLE analytics.nulls AS FROM analytics.empty",
      "INSERT INTO analytics.nulls (c0) VALUES (NULL)",
      `CREATE VIEW analytics.computed AS ${selectOf(computedTypes)}`,
    );
    for (const table of ["empty", "nulls", "computed"]) await add(table);
    expect((await add("types")).warnings.join()).toMatch(/UUID.*TIME.*TIMESTAMP_NS.*VARIANT.*GEOMETRY/);
    const wanted = [...storedTypes, ...computedTypes].map(([, value]) => value);
    const [listed, got, expected, empty, nulls] = (await python(
      acme,
      "client = delta_sharing.SharingClient(profile)",
      "[share] = client.list_shares(); [schema] = client.list_schemas(share)",
      "listed = [[table.name for table in tables] for tables in (client.list_tables(schema), client.list_all_tables())]",
      'frames = [load("finance.analytics.types"), load("finance.analytics.computed")]',
      "got = [plain(frame[name][0]) for frame in frames for name in frame.columns]",
      'empty, nulls = load("finance.analytics.empty"), load("finance.analytics.nulls")',
      `[listed, got, plain([${wanted}]), empty.shape, [len(nulls), int(nulls.isna().sum().sum())]]`,
    )) as unknown[];
    expect(listed).toEqual(Array(2).fill(["computed", "empty", "nulls", "revenue", "types"]));
    expect(got).toEqual(expected);
    expect([empty, nulls]).toEqual([
      [0, storedTypes.length],
      [1, storedTypes.length],
    ]);

    // Spark trusts the declared schema, where pandas trusts the files.
    for (const table of ["analytics.types", "analytics.computed"]) {
      const reply = await acme.query(table);
      const [path] = await download(reply, lake.folder);
      const spelt = (await oracle.query(`FROM '${path}' LIMIT 0`)).columns.map(({ type }) => type.replaceAll('"', ""));
      expect(
        JSON.parse(reply.lines[1].metaData.schemaString).fields.map(({ type }: Field) => duckdbType(type)),
      ).toEqual(spelt);
      expect(JSON.parse(reply.files[0]?.stats ?? "").numRecords).toBe(1);
    }
  });

  test("the client is told clearly what isn't offered, and reaches nothing of another share", async () => {
    await lake.admin.shares.createShare({ project, name: "other" });
    await run("CREATE TABLE analytics.private AS SELECT 1 AS id");
    await add("private", {}, "other");
    const messages = await python(
      acme,
      "def refusal(read):",
      "    try: read()",
      "    except Exception as error: return f'{error.response.status_code} {error.response.json()[\"message\"]}'",
      'name = "finance.analytics.revenue"',
      `[refusal(read) for read in (lambda: load(name, version=0), lambda: load(name, use_delta_format=True),
        lambda: delta_sharing.load_table_changes_as_pandas(f"{profile}#{name}", starting_version=0),
        lambda: load("other.analytics.private"), lambda: load("finance.analytics.private"))]`,
    );
    const patterns = [/^400 .*history/, /^400 .*Delta response format/, /^400 .*change feed/, /^404/, /^404/];
    expect(messages).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  });

  test("a large table is written once for both replicas, loads whole, and is pruned by hints", async () => {
    await run("CREATE TABLE analytics.large AS SELECT i AS id, md5(i::TEXT) AS text FROM range(600000) t(i)");
    await add("large");
    const replicas = lake.sharingUrls.map((url) => recipientWith(acme.profile, "finance", url));
    const before = (await exported()).length;
    const replies = await Promise.all([...replicas, ...replicas].map((each) => each.query("analytics.large")));
    const ids = replies.map(({ files }) => files.map(({ id }) => id));
    expect(ids).toEqual(Array(4).fill(ids[0]));
    expect(ids[0]?.length).toBeGreaterThan(1);
    expect((await exported()).length - before).toBe((ids[0]?.length ?? 0) + 1);
    expect(replies[0]?.files[0]?.url.includes("X-Amz-Signature")).toBe(storage === "s3");

    const children = [
      { op: "column", name: "id", valueType: "long" },
      { op: "literal", value: "599999", valueType: "long" },
    ];
    const answer = await python(
      acme,
      'whole, few = load("finance.analytics.large"), load("finance.analytics.large", limit=5)',
      `hinted = load("finance.analytics.large", jsonPredicateHints='${JSON.stringify({ op: "equal", children })}')`,
      "[len(whole), int(whole.id.sum()), whole.text.nunique(), len(few), int(hinted.id.max()), len(hinted) < len(whole)]",
    );
    expect(answer).toEqual([600_000, (600_000 * 599_999) / 2, 600_000, 5, 599_999, true]);
  });

  test("compaction keeps the version and the export, and a commit's event has the next one written", async () => {
    await run(
      "CREATE TABLE analytics.small (id INT)",
      ...[1, 2, 3, 4, 5].map((id) => `INSERT INTO analytics.small VALUES (${id})`),
    );
    await add("small");
    const before = await acme.query("analytics.small");
    expect((await lake.cli(["maintain", "analytics.small"])).code).toBe(0);
    expect((await lake.admin.query("DESCRIBE HISTORY analytics.small")).rows[0]?.[2]).toBe("compact");
    const after = await acme.query("analytics.small");
    expect([after.version, after.files.map(nameOf)]).toEqual([before.version, before.files.map(nameOf)]);

    const stored = await exported();
    await run("INSERT INTO analytics.small VALUES (6)");
    await expect.poll(async () => (await exported()).length).toBe(stored.length + 2);
    const next = await acme.query("analytics.small");
    expect([next.version, (await exported()).length]).toEqual([before.version + 1, stored.length + 2]);
  });

  test("an erasure removes every export that read the table, even one under way, and no other", async () => {
    await run(
      "CREATE TABLE analytics.people AS FROM (VALUES (1, 'Kept'), (2, 'Zebedee')) t(id, name)",
      "CREATE VIEW analytics.names AS SELECT name FROM analytics.people",
      `CREATE VIEW analytics.slow AS SELECT name, max(md5(name || i)) AS digest
       FROM analytics.people, range(4000000) t(i) GROUP BY name`,
      "CREATE TABLE analytics.visits AS SELECT 2 AS person",
    );
    for (const table of ["people", "names", "slow"]) await add(table);
    await add("visits", { filter: "person IN (SELECT id FROM analytics.people)" });
    const filesOf = async (table: string) => (await acme.query(`analytics.${table}`)).files;
    const old = (await Promise.all(["people", "names", "visits"].map(filesOf))).flat();
    const [kept] = await filesOf("revenue");
    const slow = filesOf("slow");
    const running = async () =>
      (await lake.admin.audit.listAuditRecords({ table: "analytics.slow", action: "lakehouse.statement.export" }))
        .records;
    await expect.poll(running).not.toEqual([]);

    const erased = await lake.cli([
      "erase",
      "analytics.people",
      "--where",
      "id = 2",
      "--yes",
      "--keep-derived",
      "--keep-originals",
      "--keep-literals",
    ]);
    expect(erased.code, erased.stderr).toBe(0);
    const objects = objectsOf(lake.storage);
    for (const key of await exported()) {
      const bytes = await objects.get(key).catch(() => []);
      expect(Buffer.from(bytes).includes("Zebedee"), key).toBe(false);
    }
    expect(await Promise.all([...old, kept ?? { url: "" }].map(isStored))).toEqual([false, false, false, true]);
    for (const { url } of old) expect((await fetch(url)).status).toBe(404);
    await slow;
    const names =
      '[list(load(f"finance.analytics.{name}").iloc[:, 0]) for name in ("people", "names", "slow", "visits")]';
    expect(await python(acme, names)).toEqual([[1], ["Kept"], ["Kept"], []]);
  });

  test("another project's share of the same name serves that project's table, from under its root", async () => {
    const share = { project: "second", share: "finance" };
    await lake.admin.projects.createProject({ name: "second" });
    for (const sql of ["CREATE SCHEMA analytics", "CREATE TABLE analytics.revenue AS SELECT 'second' AS id"])
      await lake.admin.query(sql, { project: "second" });
    await lake.admin.shares.createShare({ ...share, name: "finance" });
    await lake.admin.shares.setSharedTable({ ...share, schema: "analytics", table: "revenue" });
    const { profile } = await lake.admin.shares.createRecipient({ ...share, label: "Acme" });
    const rows = 'load("finance.analytics.revenue").values.tolist()';
    expect(await python(recipientWith(profile, "finance"), rows)).toEqual([["second"]]);
    expect(await objectsOf(lake.storage).list("_projects/second/_system/shares/")).toHaveLength(2);
  });

  test("an export is written by the other replica when its writer dies", async () => {
    await run("CREATE VIEW analytics.taking AS SELECT max(md5(i::TEXT)) > '' AS done FROM range(8000000) t(i)");
    await add("taking");
    const [first, second] = lake.sharingUrls.map((url) => recipientWith(acme.profile, "finance", url));
    await lake.sharing[0]?.restart({ LAKEHOUSE_LEASE_SECONDS: "1" });
    const dying = first?.query("analytics.taking").catch(() => "broken");
    const planned = async () =>
      (await lake.admin.audit.listAuditRecords({ table: "analytics.taking", action: "lakehouse.statement.export" }))
        .records;
    await expect.poll(planned).not.toEqual([]);
    await lake.sharing[0]?.stop("SIGKILL");
    expect([await dying, (await second?.query("analytics.taking"))?.files.length]).toEqual(["broken", 1]);
  });

  test("links are for the public endpoint or the service, and an old export goes once they have expired", async () => {
    await lake.sharing[1]?.stop();
    if (storage === "s3") {
      await lake.sharing[0]?.restart({ LAKEHOUSE_S3_PUBLIC_ENDPOINT: "https://files.example.com" });
      const url = new URL((await acme.query("analytics.revenue")).files[0]?.url ?? "");
      expect([url.origin, url.searchParams.get("X-Amz-Expires")]).toEqual(["https://files.example.com", "3600"]);
    }
    await lake.sharing[0]?.restart({ LAKEHOUSE_SHARE_LINKS: "service", SHARE_URL_EXPIRY_SECONDS: "3" });
    await run("CREATE TABLE analytics.brief AS SELECT 1 AS id");
    await add("brief");
    expect(await python(acme, 'load("finance.analytics.brief").values.tolist()')).toEqual([[1]]);
    const [old = { url: "" }] = (await acme.query("analytics.brief")).files;
    await run("INSERT INTO analytics.brief VALUES (2)");
    const [next = { url: "" }] = (await acme.query("analytics.brief")).files;
    expect((await fetch(old.url)).status).toBe(200);
    await expect.poll(() => isStored(old), { interval: 500 }).toBe(false);
    expect([(await fetch(old.url)).status, await isStored(next)]).toEqual([403, true]);

    await lake.admin.shares.removeSharedTable({ project, share: "finance", schema: "analytics", table: "brief" });
    await expect.poll(() => isStored(next), { interval: 500 }).toBe(false);
  });
});

type DeltaType =
  string | { type: string; elementType: DeltaType; keyType: DeltaType; valueType: DeltaType; fields: Field[] };
type Field = { name: string; type: DeltaType };

const spellings: Record<string, string> = {
  ...{ byte: "TINYINT", short: "SMALLINT", long: "BIGINT", string: "VARCHAR", binary: "BLOB" },
  timestamp: "TIMESTAMP WITH TIME ZONE",
};

function duckdbType(type: DeltaType): string {
  if (typeof type === "string") return spellings[type] ?? type.toUpperCase();
  if (type.type === "array") return `${duckdbType(type.elementType)}[]`;
  if (type.type === "map") return `MAP(${duckdbType(type.keyType)}, ${duckdbType(type.valueType)})`;
  return `STRUCT(${type.fields.map(({ name, type }) => `${name} ${duckdbType(type)}`).join(", ")})`;
}
