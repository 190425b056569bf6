/** Policies against their oracle, a copy that was physically filtered and masked, on a lake with two catalog replicas. */
import { join } from "node:path";
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { freePorts, seededRandom } from "@lakehouse/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Cluster, startCluster, type User } from "../harness/lake.ts";
import { type Answer, type Oracle, openOracle } from "../harness/oracle.ts";
import { generateTpch, importTpch } from "../harness/tpch.ts";
import { generateCase, generateQuery, reader as readerEmail } from "./policy-cases.ts";

const project = "lake";
let lake: Cluster;
let oracle: Oracle;
let reader: User;

beforeAll(async () => {
  // Each gateway gets a catalog of its own, so that a test can choose the replica.
  const ports = [await freePorts(1), await freePorts(1)].flat();
  const addresses = ports.map((port) => ({ LAKEHOUSE_CATALOG_ADDRESS: `127.0.0.1:${port}` }));
  const catalog = ports.map((port) => ({ LAKEHOUSE_GRPC_PORT: String(port) }));
  const environmentOf = { catalog, gateway: addresses, ingest: addresses };
  [lake, oracle] = await Promise.all([
    startCluster({ replicas: { catalog: 2, gateway: 2 }, environmentOf }),
    openOracle(),
  ]);
  reader = await lake.user(readerEmail);
  await lake.admin.identity.createGroup({ name: "trusted" });
  for (const name of ["team1", "team3"]) {
    await lake.admin.identity.createGroup({ name });
    await lake.admin.identity.addGroupMember({ group: name, principal: readerEmail });
  }
});
afterAll(() => {
  oracle.close();
  return lake.stop();
});

const readGrant = (schema: string) => ({ project, schema, privilege: Privilege.READ, grantee: readerEmail });

function setPolicy(schema: string, table: string, filter: string, masks: { column: string; mask: string }[] = []) {
  const messages = masks.map(({ column, mask }) =>
    mask === "blank" ? { column, kind: MaskKind.BLANK } : { column, kind: MaskKind.EXPRESSION, expression: mask },
  );
  return lake.admin.policies.setPolicy({ project, schema, table, filter, masks: messages });
}

/** An error's first line, without DuckDB's prefix and the name that it gives a cast's source. */
function outcome(answer: Promise<Answer>): Promise<Answer | string> {
  return answer.then(
    ({ columns, rows }) => ({ columns, rows }),
    ({ message }) => message.replace(/^[\w ]+ Error: |( when casting from|\n).*/gs, ""),
  );
}

describe("generated tables, policies and queries", () => {
  const rights = `FROM (VALUES ('o''brien@example.com', 1), ('o''brien@example.com', 3), ('x@example.com', 2)) t(who, allowed)`;
  beforeAll(async () => {
    await oracle.run(`CREATE TABLE rights AS ${rights}`);
    for (const schema of ["first", "twin"]) {
      await lake.admin.query(`CREATE SCHEMA ${schema}`);
      await lake.admin.query(`CREATE TABLE ${schema}.rights AS ${rights}`);
      await lake.admin.projects.createGrant(readGrant(schema));
    }
  });

  test.each(Array.from({ length: 14 }, (_, index) => index))("case %i", async (index) => {
    const random = seededRandom(`policy ${index}`);
    const { filter, masks, original, twin, visible } = generateCase(random);
    const withOriginal = `WITH original AS (${original})`;
    await oracle.run(`CREATE OR REPLACE TABLE t AS ${withOriginal} ${visible}`);
    for (const [schema, rows] of Object.entries({ first: original, twin: `${withOriginal} ${twin}` })) {
      await lake.admin.query(`CREATE OR REPLACE TABLE ${schema}.t AS ${rows}`, { schema });
      await setPolicy(schema, "t", filter, masks);
    }
    for (let count = 0; count < 16; count++) {
      const sql = generateQuery(random);
      const answers = ["first", "twin"].map((schema) => reader.client.query(sql, { schema }));
      const [expected, ...outcomes] = await Promise.all([oracle.query(sql), ...answers].map(outcome));
      expect(outcomes, `${sql} under ${JSON.stringify({ filter, masks })}`).toEqual([expected, expected]);
      const [first, second] = await Promise.all(answers.map((each) => each.catch(String)));
      if (typeof first === "string") expect(second).toBe(first);
    }
  });
});

describe("TPC-H with filters and masks", () => {
  const policies = {
    customer: {
      filter: "c_nationkey IN (SELECT n_nationkey FROM nation WHERE n_name <> 'CHINA') AND c_custkey % 10 <> 3",
      masks: { c_name: "blank", c_phone: "left(c_phone, 3) || 'xxx'", c_acctbal: "round(c_acctbal, -1)" },
    },
    orders: {
      filter: "o_orderpriority <> '5-LOW' OR o_orderkey % 2 = 0",
      masks: { o_totalprice: "floor(o_totalprice)", o_comment: "left(o_comment, 40)", o_clerk: "blank" },
    },
    lineitem: {
      filter: "l_shipmode <> 'FOB' OR l_quantity > 30",
      masks: { l_extendedprice: "l_extendedprice + l_linenumber", l_tax: "least(l_tax, 0.05)", l_comment: "blank" },
    },
  };
  let queries: string[];

  beforeAll(async () => {
    queries = await generateTpch(oracle, 0.03);
    await importTpch(oracle, lake);
    await lake.admin.projects.createGrant(readGrant("tpch"));
    for (const [table, { filter, masks }] of Object.entries(policies)) {
      const entries = Object.entries(masks);
      await setPolicy(
        "tpch",
        table,
        filter,
        entries.map(([column, mask]) => ({ column, mask })),
      );
      const assignments = entries.map(([column, mask]) => `${column} = ${mask.replace("blank", "NULL")}`);
      await oracle.run(
        `CREATE OR REPLACE TABLE ${table} AS FROM ${table} WHERE ${filter}; UPDATE ${table} SET ${assignments}`,
      );
    }
  });

  test.each(Array.from({ length: 22 }, (_, index) => index + 1))("query %i", async (number) => {
    const sql = queries[number - 1] as string;
    const expected = await oracle.query(sql);
    const { columns, rows } = await reader.client.query(sql, { schema: "tpch" });
    expect(expected.rows).not.toEqual([]);
    expect({ columns, rows }).toEqual(expected);
  });
});

test("each change holds for the very next statement, on every replica", async () => {
  const through = (token: string): LakehouseClient[] => lake.urls.map((url) => createClient({ url, token }));
  const [admins, readers] = [through(lake.adminToken), through(reader.token)];
  const sql = "SELECT list(id ORDER BY id), max(note) FROM live.t";
  const seen = () =>
    Promise.all(
      readers.map((each) =>
        each.query(sql).then(
          ({ rows }) => rows[0],
          ({ reason }) => reason,
        ),
      ),
    );
  await lake.admin.query("CREATE SCHEMA live");
  await lake.admin.query("CREATE TABLE live.t AS SELECT range::INT AS id, 'text' AS note FROM range(3)");
  await lake.admin.query("CREATE TABLE live.rights (id INT)");
  await lake.admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.BLANK } });
  const table = { project, schema: "live", table: "t" };
  const [tag, member] = [
    { ...table, column: "note", tag: "pii" },
    { group: "trusted", principal: readerEmail },
  ];
  const policy = { ...table, filter: "id IN (FROM rights)", exemptGroups: ["trusted"] };

  for (const admin of admins) {
    const changes: [() => Promise<unknown>, unknown][] = [
      [() => admin.projects.createGrant(readGrant("live")), [[0, 1, 2], "text"]],
      [() => admin.policies.setPolicy(policy), [null, null]],
      [() => admin.query("INSERT INTO live.rights VALUES (1)"), [[1], "text"]],
      [() => admin.policies.setTag(tag), [[1], null]],
      [() => admin.identity.addGroupMember(member), [[0, 1, 2], null]],
      [() => admin.identity.removeGroupMember(member), [[1], null]],
      [() => admin.policies.removeTag(tag), [[1], "text"]],
      [() => admin.query("DELETE FROM live.rights"), [null, null]],
      [() => admin.policies.deletePolicy(table), [[0, 1, 2], "text"]],
      [() => admin.projects.revokeGrant(readGrant("live")), "TABLE_NOT_FOUND"],
    ];
    for (const [change, expected] of changes) {
      await change();
      expect(await seen(), String(change)).toEqual([expected, expected]);
    }
  }
});

test("the CLI manages policies and tags, and a download obeys them", async () => {
  await lake.admin.query("CREATE SCHEMA crm");
  await lake.admin.query(
    "CREATE TABLE crm.people AS SELECT range::INT AS id, 'abcd' AS phone, 'x' AS mail FROM range(3)",
  );
  await lake.admin.projects.createGrant(readGrant("crm"));
  async function cli(...args: string[]) {
    const { code, stdout, stderr } = await lake.cli([...args, "--format", "csv"]);
    expect(code, stderr).toBe(0);
    return { lines: stdout.trim().split(/\r?\n/).slice(1), stderr };
  }

  await cli(
    "policy",
    "set",
    "crm.people",
    "--filter",
    "id = 1",
    "--mask",
    "phone=if(id=1, right(phone, 2), '')",
    "--mask",
    "id=blank",
  );
  expect((await cli("tag", "set", "crm.people.mail", "contact")).stderr).toContain("warning: The tag");
  await cli("tag-policy", "set", "contact", "--mask", "upper(@value)", "--exempt", "trusted");
  const [shown, preview, explained, reach, tags, tagPolicies] = await Promise.all([
    cli("policy", "show", "crm.people"),
    cli("policy", "preview", "crm.people", readerEmail),
    cli("policy", "explain", "crm.people", readerEmail),
    cli("reach", readerEmail),
    cli("tag", "list", "crm"),
    cli("tag-policy", "list"),
    cli("policy", "digest-secret", "crm", "--same-as", "main"),
  ]);
  expect(shown.lines).toEqual([
    expect.stringContaining("id = 1"),
    expect.stringContaining("right("),
    expect.stringContaining("blank"),
  ]);
  expect(preview.lines).toEqual([",cd,X"]);
  expect(explained.lines).toContain("mask,mail,upper(@value),the tag contact");
  expect(reach.lines).toContainEqual(expect.stringMatching(/^crm,people,read,false,true,/));
  expect(tags.lines).toEqual(["crm,people,mail,contact,false"]);
  expect(tagPolicies.lines).toContainEqual(expect.stringMatching(/^contact,.*upper\(@value\),trusted$/));

  const file = join(lake.folder, "people.parquet");
  await lake.cli(["sql", "FROM crm.people", "--output", file], { token: reader.token });
  expect((await oracle.query(`FROM '${file}'`)).rows).toEqual([[null, "cd", "X"]]);

  await Promise.all([
    cli("policy", "delete", "crm.people"),
    cli("tag", "remove", "crm.people.mail", "contact"),
    cli("tag-policy", "delete", "contact"),
  ]);
  expect((await reader.client.query("SELECT count(id), max(mail) FROM crm.people")).rows).toEqual([["3", "x"]]);
});

test("tags and masks follow a column whose name is too long for a Postgres index", async () => {
  // Random, since Postgres would compress a regular one until it fits.
  const random = seededRandom("long names");
  const longName = () => Array.from({ length: 6000 }, () => String.fromCharCode(97 + random.below(26))).join("");
  const [tagged, masked] = [longName(), longName()];
  const { admin } = lake;
  await admin.query("CREATE SCHEMA wordy");
  await admin.query("CREATE TABLE wordy.t AS SELECT 1 AS id, 'secret' AS a, 'secret' AS b");
  await admin.projects.createGrant(readGrant("wordy"));
  await admin.policies.setTagPolicy({ project, tag: "wordy", mask: { kind: MaskKind.BLANK } });
  await admin.policies.setTag({ project, schema: "wordy", table: "t", column: "a", tag: "wordy" });
  await setPolicy("wordy", "t", "", [{ column: "b", mask: "blank" }]);

  await admin.query(`ALTER TABLE wordy.t RENAME COLUMN a TO ${tagged}`);
  await admin.query(`ALTER TABLE wordy.t RENAME COLUMN b TO ${masked}`);
  await admin.query("ALTER TABLE wordy.t RENAME TO u");
  expect((await reader.client.query("FROM wordy.u")).rows).toEqual([[1, null, null]]);

  await admin.policies.setTag({ project, schema: "wordy", table: "u", column: tagged, tag: "wordy" });
  await admin.query(`ALTER TABLE wordy.u RENAME COLUMN ${tagged} TO a`);
  const { tags } = await admin.policies.listTags({ project, schema: "wordy", table: "u" });
  expect(tags.map(({ column, dormant }) => [column, dormant]).sort()).toEqual(
    [
      ["a", false],
      [tagged, true],
    ].sort(),
  );
});
