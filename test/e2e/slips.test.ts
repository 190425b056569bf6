/** Everyday slips: a stale save, a repeated request, a deletion with things that hang on it, and a report that misleads. */
import { randomUUID } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import {
  CopyChoice,
  FileFormat,
  JobState,
  MaskKind,
  Privilege,
  RefreshSchedule,
  StatementState,
} from "@lakehouse/proto/v1";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Lake, startLake, type User } from "./harness/lake.ts";
import { askPostgres } from "./harness/postgres.ts";
import { runCommand } from "./harness/programs.ts";

const project = "lake";
const schema = "hr";
const blank = MaskKind.BLANK;
let lake: Lake;
let admin: LakehouseClient;
/** She owns `hr`. Wes may write in it, and Rita has no grant at first. */
let olga: User;
let owner: LakehouseClient;
let wes: LakehouseClient;
let rita: LakehouseClient;

beforeAll(async () => {
  lake = await startLake({
    environment: { LAKEHOUSE_REFRESH_POLL_SECONDS: "0.1", LAKEHOUSE_PUBLISH_POLL_SECONDS: "1" },
  });
  admin = lake.admin;
  olga = await lake.user("olga@example.com");
  owner = olga.client;
  wes = (await lake.user("wes@example.com")).client;
  rita = (await lake.user("rita@example.com")).client;
  for (const privilege of [Privilege.CREATE_SCHEMA, Privilege.SHARE])
    await admin.projects.createGrant({ project, privilege, grantee: "olga@example.com" });
  await owner.query("CREATE SCHEMA hr");
  await owner.projects.createGrant({ project, schema, privilege: Privilege.WRITE, grantee: "wes@example.com" });
});
afterAll(() => lake.stop());

async function newTable(table: string) {
  await owner.query(`CREATE TABLE hr.${table} AS SELECT 1 AS id, 'ann@x.com' AS email`);
  return { project, schema, table };
}

async function newShare(share: string, table: string, rules: object = {}) {
  await owner.shares.createShare({ project, name: share });
  await owner.shares.setSharedTable({ project, share, schema, table, ...rules });
  return { project, share };
}

const asOlga = (...args: string[]) => lake.cli(args, { token: olga.token });

describe("no silent overwrite", () => {
  test("share add refuses a table that is shared, and with --replace says what it took away", async () => {
    await newTable("shared");
    const share = await newShare("twice", "shared", { filter: "id > 1", masks: [{ column: "email", kind: blank }] });
    const again = ["share", "add", "twice", "hr.shared", "--filter", "id > 1"];
    expect(await asOlga(...again)).toMatchObject({ code: 1, stderr: expect.stringContaining("--replace") });
    expect((await owner.shares.listSharedTables(share)).tables).toMatchObject([{ maskedColumns: ["email"] }]);
    expect((await asOlga(...again, "--replace")).stderr).toBe(
      "Took away the mask email=blank.\nThe share twice serves hr.shared.\n",
    );
  });

  test("SetSharedTable answers with what it took away", async () => {
    const table = await newTable("widened");
    const masks = ["id", "email"].map((column) => ({ column, kind: blank }));
    const share = await newShare("widened", "widened", { filter: "id > 1", masks });
    const { removed } = await owner.shares.setSharedTable({ ...share, ...table, masks: masks.slice(0, 1) });
    expect(removed).toEqual(["the filter id > 1", "the blank mask on email"]);
  });

  test("admin-token puts no token of the environment's database into a lake's folder", async () => {
    const dir = join(lake.folder, "other");
    await mkdir(dir);
    await writeFile(join(dir, "keys.json"), "{}");
    await writeFile(join(dir, "admin.token"), "its own");
    const recover = () => runCommand(["admin-token", "--dir", dir], { LAKEHOUSE_DATABASE_URL: lake.controlUrl });
    expect(await recover()).toMatchObject({ code: 0 });
    expect(await readFile(join(dir, "admin.token"), "utf8")).toBe("its own");
    await mkdir(join(dir, "postgres"));
    expect((await recover()).stderr).toContain("is not running");
  });

  test("a group's version covers the members that were added, and not those that single sign-on claims", async () => {
    const { group } = await admin.identity.createGroup({ name: "claimed" });
    await askPostgres(
      lake.controlUrl,
      `INSERT INTO catalog.group_members (group_id, principal_id, lapses_at)
       SELECT g.id, p.id, now() + interval '1 day' FROM catalog.groups g, catalog.principals p
       WHERE (g.name, p.name) = ('claimed', 'rita@example.com')`,
    );
    const member = { group: "claimed", principal: "wes@example.com" };
    const remove = () => admin.identity.deleteGroup({ name: "claimed", ifVersion: group?.version });
    await admin.identity.addGroupMember(member);
    await expect(remove()).rejects.toMatchObject({ reason: "VERSION_CONFLICT" });
    await admin.identity.removeGroupMember(member);
    await remove();
  });

  test("a dormant mask neither blocks a change of its policy, nor is lost by one that didn't see it", async () => {
    const table = await newTable("renamed");
    await owner.policies.setPolicy({ ...table, filter: "id > 5", masks: [{ column: "email", kind: blank }] });
    await owner.query("ALTER TABLE hr.renamed RENAME email TO address");
    const masks = async () =>
      (await owner.policies.getPolicy(table)).policies[0]?.masks.map(({ column, dormant }) => [column, dormant]).sort();
    const both = [
      ["address", false],
      ["email", true],
    ];

    await owner.policies.setPolicy({
      ...table,
      filter: "id > 6",
      masks: ["email", "address"].map((column) => ({ column, kind: blank })),
    });
    expect(await masks()).toEqual(both);
    const { stderr } = await asOlga("policy", "set", "hr.renamed", "--mask", "address=blank");
    expect(stderr).toBe("Took away the filter id > 6.\nSet the policy of hr.renamed.\n");
    const onlyAddress = { ...table, masks: [{ column: "address", kind: blank }] };
    const { version: ifVersion } = await owner.policies.setPolicy(onlyAddress);
    expect(await masks()).toEqual(both);
    await owner.policies.setPolicy({ ...onlyAddress, ifVersion });
    expect(await masks()).toEqual([["address", false]]);
  });

  test("of changes from one version at the same instant, one wins", async () => {
    const table = await newTable("raced");
    const sent = [1, 2, 3].map((n) => owner.policies.setPolicy({ ...table, filter: `id > ${n}`, ifVersion: "none" }));
    const endings = await Promise.all(
      sent.map((each) =>
        each.then(
          () => "saved",
          (error) => error.reason,
        ),
      ),
    );
    expect(endings.sort()).toEqual(["VERSION_CONFLICT", "VERSION_CONFLICT", "saved"]);
  });

  test("a rotation keeps the recipient's lifetime", async () => {
    const recipient = { ...(await newShare("weekly", (await newTable("weekly")).table)), label: "partner" };
    const week = 7 * 86_400;
    await owner.shares.createRecipient({ ...recipient, lifetimeSeconds: week });
    const rotated = (await owner.shares.rotateRecipient(recipient)).recipient;
    expect(rotated?.lifetimeSeconds).toBe(week);
    expect(Number(rotated?.expireTime?.seconds) - Date.now() / 1000).toBeCloseTo(week, -2);
  });
});

describe("once", () => {
  test("a key is its principal's own, keeps no secret in clear, and gives it to no other token", async () => {
    const call = { idempotencyKey: "make a token" };
    const { secret } = await rita.identity.createToken({}, call);
    expect((await wes.identity.createToken({}, call)).secret).not.toBe(secret);
    const stored = await askPostgres(lake.controlUrl, "SELECT encode(answer, 'escape') FROM catalog.request_keys");
    expect(stored).toHaveLength(2);
    expect(JSON.stringify(stored)).not.toContain(secret.slice(3));
    const reader = createClient({ url: lake.url, token: (await rita.identity.createToken({ readOnly: true })).secret });
    await expect(reader.identity.createToken({}, call)).rejects.toMatchObject({ reason: "IDEMPOTENCY_KEY_REUSED" });
    await expect(rita.identity.createToken({}, { idempotencyKey: "x".repeat(256) })).rejects.toThrow("255");
  });

  test("a failure frees its key, and a request whose answer was lost is not run again", async () => {
    const call = { idempotencyKey: randomUUID() };
    const query = { id: randomUUID(), name: "mine", sql: "SELECT 1" };
    await expect(rita.savedQueries.setSavedQuery({ ...query, name: " " }, call)).rejects.toThrow("name");
    await rita.savedQueries.setSavedQuery(query, call);
    // As if its gateway had died before it stored the answer.
    await askPostgres(
      lake.controlUrl,
      "UPDATE catalog.request_keys SET answer = NULL, renewed_at = now() - interval '1 minute'",
    );
    await expect(rita.savedQueries.setSavedQuery(query, call)).rejects.toMatchObject({ reason: "OUTCOME_UNKNOWN" });
  });

  test("an import that must create its table may be repeated with its key", async () => {
    const send = (idempotencyKey: string) =>
      owner.imports.importFile({ schema, table: "fresh", ifVersion: "none" }, Buffer.from("word,n\na,1\n"), {
        idempotencyKey,
      });
    const { snapshotId } = await send("first");
    expect(await send("first")).toMatchObject({ snapshotId });
    await expect(send("second")).rejects.toMatchObject({ reason: "VERSION_CONFLICT" });
    expect((await owner.query("FROM hr.fresh")).rows).toHaveLength(1);
  });

  test("a view whose build can't be queued is created with a warning, and keeps its key", async () => {
    const view = { project, schema, name: "unqueued" };
    const create = () =>
      wes.materializedViews.createMaterializedView({ ...view, sql: "SELECT 1 AS n" }, { idempotencyKey: "unqueued" });
    await askPostgres(
      lake.controlUrl,
      "ALTER TABLE maintenance.jobs ADD CONSTRAINT shut CHECK (kind <> 'refresh') NOT VALID",
    );
    const first = await create().finally(() =>
      askPostgres(lake.controlUrl, "ALTER TABLE maintenance.jobs DROP CONSTRAINT shut"),
    );
    expect([first.job, first.warnings]).toEqual([undefined, [expect.stringContaining("could not be started")]]);
    expect(await create()).toEqual(first);
    await wes.materializedViews.deleteMaterializedView(view);
  });

  test("a stopped Delta publish stays stopped until its table changes", async () => {
    const table = await newTable("halted");
    // Each job for this table is recorded as one that was cancelled two hours ago.
    await askPostgres(
      lake.controlUrl,
      `CREATE FUNCTION maintenance.halt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
         NEW.state = 'cancelled'; NEW.due_at = NULL; NEW.ended_at = now() - interval '2 hours'; RETURN NEW; END $$;
       CREATE TRIGGER halt BEFORE INSERT ON maintenance.jobs FOR EACH ROW WHEN (NEW.request ->> 'table' = 'halted')
         EXECUTE FUNCTION maintenance.halt()`,
    );
    const scheduled = async () =>
      (await admin.jobs.listJobs({ project, table: "hr.halted" })).jobs.filter(({ requester }) => !requester);
    await owner.delta.publishDelta(table);
    await expect.poll(scheduled, { timeout: 10_000 }).not.toHaveLength(0);
    await sleep(2200);
    expect(await scheduled()).toHaveLength(1);
    await owner.query("INSERT INTO hr.halted VALUES (2, 'bo@x.com')");
    await expect.poll(scheduled, { timeout: 10_000 }).toHaveLength(2);
    await owner.delta.unpublishDelta(table);
  });

  test("a stopped refresh stays stopped, its author may stop a scheduled one, and none outlives its view", async () => {
    const view = { project, schema, name: "endless" };
    const sql = "SELECT max(hash(i)) AS n FROM range(1000000000000) t(i)";
    const jobs = async () => (await wes.jobs.listJobs({ project, table: "hr.endless" })).jobs;
    async function stop(id = ""): Promise<void> {
      await wes.jobs.cancelJob({ project, id });
      expect(await wes.waitForJob(id)).toMatchObject({ state: JobState.CANCELLED, cancellable: false });
    }
    await wes.materializedViews.createMaterializedView({ ...view, sql, refresh: RefreshSchedule.WEEKLY });
    // The schedule may have queued the first build too.
    for (const { id } of await jobs()) await stop(id);
    const stopped = (await jobs()).length;
    await sleep(1000);
    expect((await admin.jobs.listJobs({ project, table: "hr.endless" })).jobs).toHaveLength(stopped);
    expect((await wes.materializedViews.getMaterializedView(view)).view?.refreshTime).toBeUndefined();

    await askPostgres(
      lake.controlUrl,
      `UPDATE catalog.materialized_views SET skipped_at = skipped_at - interval '8 days';
       UPDATE maintenance.jobs SET ended_at = ended_at - interval '8 days' WHERE kind = 'refresh'`,
    );
    await expect.poll(jobs).toHaveLength(stopped + 1);
    const [scheduled] = await jobs();
    expect(scheduled).toMatchObject({ requester: "", cancellable: true });
    await stop(scheduled?.id);

    const { job } = await wes.materializedViews.refreshMaterializedView(view);
    await wes.materializedViews.deleteMaterializedView(view);
    expect(await wes.waitForJob(String(job?.id))).toMatchObject({ state: JobState.CANCELLED });
  });
});

describe("what hangs on a table", () => {
  const people = { project, schema, table: "people" };
  const listed = async (kind: string, name: string, as = admin) => {
    const { dependents, hiddenCount } = await as.dependents.listDependents({ kind, name });
    return [...dependents.map((each) => `${each.kind} ${each.name}`), ...(hiddenCount ? [hiddenCount] : [])];
  };

  beforeAll(async () => {
    await newTable("people");
    await admin.identity.createGroup({ name: "managers" });
    await admin.identity.addGroupMember({ group: "managers", principal: "wes@example.com" });
    const exemptGroups = ["managers"];
    await admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: blank }, exemptGroups });
    await owner.policies.setPolicy({ ...people, filter: "id > 0", exemptGroups });
    await owner.policies.setTag({ ...people, column: "email", tag: "pii" });
    await owner.policies.setTag({ project, schema, tag: "internal" });
    await owner.query("CREATE VIEW hr.names AS FROM hr.people");
    await owner.projects.createGrant({
      project,
      schema,
      table: "names",
      privilege: Privilege.READ,
      grantee: "rita@example.com",
    });
    const { job } = await wes.materializedViews.createMaterializedView({
      project,
      schema,
      name: "counted",
      sql: "SELECT count(*) AS n FROM hr.names",
    });
    await wes.waitForJob(String(job?.id));
    await owner.shares.createRecipient({ ...(await newShare("staff", "people")), label: "payroll" });
    await owner.delta.publishDelta({ ...people, copy: CopyChoice.WHOLE });
  });

  test("its security has every rule and tag, and every reader by every way", async () => {
    const { rules, tags, paths } = await owner.policies.getTableSecurity(people);
    expect(rules).toMatchObject([
      { tag: "", policy: { filter: "id > 0", exemptGroups: ["managers"] } },
      { tag: "pii", policy: { masks: [{ column: "email" }], exemptGroups: ["managers"] } },
    ]);
    expect(tags).toMatchObject([
      { table: "", tag: "internal" },
      { column: "email", tag: "pii" },
    ]);
    expect(
      paths.map(({ reader, kind, through, filtered, maskedColumns }) => [
        reader,
        kind,
        through,
        filtered,
        ...maskedColumns,
      ]),
    ).toEqual([
      ["", "publication", "hr.people", false],
      ["olga@example.com", "owner", "", false],
      ["recipient:payroll", "share", "staff", true, "email"],
      ["rita@example.com", "view", "hr.names", true, "email"],
      ["wes@example.com", "grant", "", false],
    ]);
    expect((await rita.query("FROM hr.names")).rows).toEqual([[1, null]]);
    await owner.projects.createGrant({
      project,
      schema,
      table: "counted",
      privilege: Privilege.READ,
      grantee: "rita@example.com",
    });
    expect((await owner.policies.getTableSecurity(people)).paths).toContainEqual(
      expect.objectContaining({ reader: "rita@example.com", kind: "copy", through: "hr.counted" }),
    );
  });

  test("dependents are listed, and those that the caller may not see are only counted", async () => {
    const shown = ["view hr.names", "materialized view hr.counted"];
    expect(await listed("table", "hr.people", owner)).toEqual([...shown, "share staff", "publication hr.people"]);
    expect(await listed("table", "hr.people", wes)).toEqual([...shown, 2]);
    expect(await listed("group", "managers")).toEqual(["tag policy pii", "policy hr.people", "member wes@example.com"]);
    expect(await listed("tag policy", "pii")).toEqual(["column hr.people.email"]);
    expect(await listed("share", "staff", owner)).toEqual(["recipient payroll"]);
    expect(await listed("principal", "olga@example.com")).toEqual(expect.arrayContaining(["schema hr", "share staff"]));
    await expect(listed("table", "hr.people", rita)).rejects.toMatchObject({ reason: "TABLE_NOT_FOUND" });
    await expect(listed("toString", "x")).rejects.toThrow("The kind is one of");
  });

  test("a materialized view says when it is stale", async () => {
    const view = { project, schema, name: "counted" };
    const isStale = async () => (await wes.materializedViews.getMaterializedView(view)).view?.stale;
    expect(await isStale()).toBe(false);
    await owner.query("INSERT INTO hr.people VALUES (2, 'bo@x.com')");
    expect(await isStale()).toBe(true);
    await wes.waitForJob(String((await wes.materializedViews.refreshMaterializedView(view)).job?.id));
    expect(await isStale()).toBe(false);
  });

  test("disabling someone shows what they own, and can hand it to an heir", async () => {
    const { stderr } = await lake.cli(["user", "disable", "wes@example.com", "--heir", "olga@example.com"]);
    expect(stderr).toContain("materialized view hr.counted: Its refreshes fail");
    expect(await listed("principal", "wes@example.com")).toEqual([]);
    expect(await listed("principal", "olga@example.com")).toContain("materialized view hr.counted");
  });
});

describe("what is reported is so", () => {
  test("a refusal is found by the tables that it named, whether or not they exist, in any case", async () => {
    await newTable("pay");
    const refuse = (sql: string) =>
      rita.query(sql, { schema }).then(
        () => expect.unreachable(),
        (error) => error.statementId,
      );
    const ids = [
      await refuse("FROM HR.pay, nothing"),
      await refuse("DELETE FROM hr.pay"),
      await refuse("SELEC 1 FROM lake.hr.pay"),
    ];
    const filter = { table: " HR.Pay ", state: StatementState.REFUSED };
    const { records } = await admin.audit.listAuditRecords({
      ...filter,
      principal: " Rita@example.com",
      action: "Lakehouse.statement ",
    });
    expect(records.map(({ statement }) => statement?.statementId).toReversed()).toEqual(ids);
    expect((await rita.history.listStatements(filter)).statements.toReversed()).toMatchObject([
      { tablesRead: ["hr.pay", "hr.nothing"] },
      { tablesRead: [], tablesWritten: ["hr.pay"] },
      { tablesRead: ["hr.pay"] },
    ]);
    await expect(rita.imports.importFile({ schema, table: "pay" }, Buffer.from("id\n1\n"))).rejects.toThrow();
    expect((await rita.history.listStatements(filter)).statements).toHaveLength(4);
  });

  test("a download is told from a read", async () => {
    await buffer((await owner.statements.downloadResult({ sql: "FROM hr.pay", format: FileFormat.JSONL })).data);
    expect((await owner.query("FROM hr.pay")).rows).toHaveLength(1);
    const { records } = await admin.audit.listAuditRecords({ downloads: true });
    expect(records).toMatchObject([{ statement: { tablesRead: ["hr.pay"], downloadFormat: FileFormat.JSONL } }]);
  });

  test("a restore is listed as one, and a plan counts no rows that it can't know", async () => {
    const { snapshotId } = await owner.query("CREATE TABLE hr.many AS SELECT i::VARCHAR AS word FROM range(1000) t(i)");
    const whole = async (sql: string) => (await owner.query(`EXPLAIN ANALYZE ${sql}`)).rows;
    expect((await whole("FROM hr.many"))[0]?.slice(5, 7)).toEqual(["1000", "1000"]);
    expect((await whole("FROM hr.many WHERE word LIKE '%999%'"))[0]?.slice(5, 7)).toEqual(["1", null]);
    expect(await whole("SELECT count(*) FROM hr.many")).toMatchObject([{ 3: expect.stringContaining("statistics") }]);
    await owner.query(`RESTORE TABLE hr.many TO VERSION ${snapshotId}`);
    expect((await owner.query("DESCRIBE HISTORY hr.many")).rows.map((row) => row[2])).toEqual(["restore", "create"]);
  });

  test("an administrator sees that a share is governed or broken, but not its filter", async () => {
    await newTable("fragile");
    const share = await newShare("fragile", "fragile", { filter: "email <> 'hunter2'" });
    expect((await admin.shares.listSharedTables(share)).tables).toMatchObject([
      { filtered: true, policies: [], problem: "" },
    ]);
    await owner.query("ALTER TABLE hr.fragile DROP COLUMN email");
    const problemFor = async (as: LakehouseClient) =>
      (await as.shares.listShares({ project })).shares.find(({ name }) => name === "fragile")?.problem;
    expect(await problemFor(owner)).toContain("email");
    expect(await problemFor(admin)).toBe(`"hr.fragile" can't be served until its owner mends it.`);
  });

  test("a table is left out of its schema's publication, until it is published by name", async () => {
    for (const sql of [
      "CREATE SCHEMA open",
      "CREATE TABLE open.a AS SELECT 1 AS n",
      "CREATE TABLE open.b AS SELECT 1 AS n",
    ])
      await owner.query(sql);
    const open = { project, schema: "open" };
    const copies = async () =>
      (await owner.delta.listDeltaCopies({ project })).copies.flatMap((copy) =>
        copy.schema === "open" ? copy.table : [],
      );
    const hasCopy = async () =>
      (await askPostgres(lake.controlUrl, "SELECT FROM maintenance.delta_copies WHERE table_name = 'a'")).length > 0;
    await owner.delta.publishDelta(open);
    await expect.poll(hasCopy, { timeout: 30_000 }).toBe(true);
    await owner.waitForJob(String((await owner.delta.unpublishDelta({ ...open, table: "a" })).job?.id));
    expect([await copies(), await hasCopy()]).toEqual([["b"], false]);
    const { publications } = await owner.delta.listPublications({ project });
    expect(publications.filter((each) => each.schema === "open")).toMatchObject([{ table: "", excludedTables: ["a"] }]);
    // A replica of 0.1.0 would publish any table that has a row here.
    expect(await askPostgres(lake.controlUrl, "SELECT FROM catalog.publications WHERE table_name = 'a'")).toEqual([]);
    await owner.query("ALTER TABLE open.a RENAME TO c");
    expect(await copies()).toEqual(["b"]);
    await owner.query("ALTER TABLE open.c RENAME TO a");
    await owner.delta.publishDelta({ ...open, table: "a" });
    expect(await copies()).toEqual(["a", "b"]);
  });

  test("a hint names a read option as the API does, and the CLI turns it into its flag", async () => {
    const text = "day,n\n01/02/2030,1\n";
    await expect(owner.imports.importFile({ schema, table: "days" }, Buffer.from(text))).rejects.toMatchObject({
      hint: "Give the option dateFormat as dmy or mdy.",
    });
    await writeFile(join(lake.folder, "days.csv"), text);
    expect((await asOlga("import", join(lake.folder, "days.csv"), "hr.days")).stderr).toContain(
      "Give --date-format as dmy or mdy.",
    );
  });

  test("what is surely a mistake is refused", async () => {
    for (const name of [
      "sam@example.com,",
      "sam@example.com.",
      "<sam@example.com>",
      "sam@example.com ",
      "mailto:sam@example.com",
    ])
      await expect(admin.identity.createPrincipal({ name }), name).rejects.toMatchObject({ reason: "INVALID_NAME" });
    await admin.identity.createPrincipal({ name: "o'néill+lake@büro.example" });
    for (const limit of [
      { memoryBytes: 2n * 10n ** 18n },
      { spillBytes: 2n * 10n ** 18n },
      { threads: 1e6 },
      { timeSeconds: 2e9 },
    ])
      await expect(admin.limits.updateLimits(limit)).rejects.toThrow("at most");
  });
});
