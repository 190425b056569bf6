/** What a release's stored lake holds, and what it is asked. Add to both; a question that was recorded must stay. */
import { createClient, type LakehouseClient } from "@lakehouse/client";
import { MaskKind } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { finished } from "../e2e/harness/backups.ts";
import { openOracle } from "../e2e/harness/oracle.ts";
import { download, recipientWith } from "../e2e/harness/recipient.ts";

/** They open this lake alone. */
export interface Credentials {
  administrator: string;
  analyst: string;
  /** The recipient's profile file. */
  partner: string;
}

const project = "lake";
const schema = "shop";
const orders = { project, schema, table: "orders" };
const analyst = "analyst@example.com";

const history = [
  `CREATE TABLE shop.orders (id INTEGER NOT NULL, region VARCHAR, email VARCHAR, amount DECIMAL(18, 2) DEFAULT 0,
     serial BIGINT, placed TIMESTAMPTZ, items STRUCT(sku VARCHAR, count INTEGER)[], receipt BLOB)`,
  `INSERT INTO shop.orders SELECT range, ['eu', 'us'][range % 2 + 1], 'büyer' || range || '@example.com', range * 10.01,
     9007199254740993 + range, TIMESTAMPTZ '2030-01-31 09:00:00.000001Z' + to_days(range),
     [{sku: 'a' || range, count: range}], CASE WHEN range > 1 THEN '\\x00\\xFF'::BLOB END FROM range(8)`,
  "DELETE FROM shop.orders WHERE id = 0",
  "UPDATE shop.orders SET amount = -amount WHERE id = 2",
  "ALTER TABLE shop.orders ADD COLUMN note VARCHAR DEFAULT 'none'",
  "ALTER TABLE shop.orders RENAME COLUMN serial TO number",
  "COMMENT ON TABLE shop.orders IS 'One row for each order'",
  "CREATE VIEW shop.large AS SELECT id, email, amount FROM shop.orders WHERE amount > 30",
];

export async function fillLake(admin: LakehouseClient): Promise<Omit<Credentials, "administrator">> {
  await admin.query("CREATE SCHEMA shop");
  await admin.retention.setRetention({ project, schema, days: 36_500 });
  for (const sql of history) await admin.query(sql);
  await admin.holds.createHold({ ...orders, name: "audit" });
  const sql = "SELECT region, sum(amount) AS amount FROM shop.orders GROUP BY 1";
  const { job } = await admin.materializedViews.createMaterializedView({ project, schema, name: "totals", sql });
  finished(await admin.waitForJob(String(job?.id)));
  await admin.sources.setSource({ project, name: "rates", source: { schema, table: "rates" } });
  await admin.loads.uploadDrop(
    { project, source: "rates", fileName: "rates.csv" },
    Buffer.from("code,rate\nEUR,1.5\n"),
  );

  await admin.identity.createPrincipal({ name: analyst });
  await admin.identity.createGroup({ name: "analysts" });
  await admin.identity.addGroupMember({ group: "analysts", principal: analyst });
  await admin.projects.createGrant({ project, schema, privilege: Privilege.READ, grantee: "group:analysts" });
  await admin.policies.setPolicy({
    ...orders,
    filter: "region = 'eu'",
    masks: [{ column: "receipt", kind: MaskKind.BLANK }],
  });
  await admin.policies.setTag({ ...orders, column: "email", tag: "pii" });
  await admin.policies.setTagPolicy({ project, tag: "pii", mask: { kind: MaskKind.DIGEST } });
  await admin.secrets.setSecret({ name: "warehouse", values: { token: "sample" } });
  await admin.savedQueries.setSavedQuery({
    project,
    id: crypto.randomUUID(),
    name: "Large orders",
    sql: "FROM shop.large",
  });

  const share = "partners";
  await admin.projects.createGrant({ project, privilege: Privilege.SHARE, grantee: "admin@localhost" });
  await admin.shares.createShare({ project, name: share });
  await admin.shares.setSharedTable({ ...orders, share, filter: "id > 2" });
  return {
    analyst: (await admin.identity.createToken({ principal: analyst })).secret,
    partner: (await admin.shares.createRecipient({ project, share, label: "partner" })).profile,
  };
}

/** Gives JSON, by question. `folder` is for downloads. */
export async function askLake(url: string, credentials: Credentials, folder: string): Promise<Record<string, unknown>> {
  const admin = createClient({ url, token: credentials.administrator });
  const reader = createClient({ url, token: credentials.analyst });
  const answers: Record<string, unknown> = {};
  const ask = async (who: "owner" | "analyst", sql: string) => {
    const { columns, rows } = await (who === "owner" ? admin : reader).query(sql);
    answers[`${who}: ${sql}`] = { columns, rows };
    return rows;
  };

  // Upkeep may compact it at any moment.
  const versions = (await admin.query("DESCRIBE HISTORY shop.orders")).rows.filter((row) => row[2] !== "compact");
  answers.history = versions;
  for (const who of ["owner", "analyst"] as const)
    for (const table of ["orders", "large", "totals", "rates"]) await ask(who, `FROM shop.${table} ORDER BY ALL`);
  for (const [version] of versions) await ask("owner", `FROM shop.orders AT (VERSION => ${version}) ORDER BY id`);
  await ask("owner", "DESCRIBE shop.orders");

  const shared = await download(await recipientWith(credentials.partner, "partners", url).query("shop.orders"), folder);
  const oracle = await openOracle();
  const files = shared.map((path) => `'${path}'`);
  answers.partner = (await oracle.query(`SELECT id, email, amount FROM read_parquet([${files}]) ORDER BY id`)).rows;
  oracle.close();

  Object.assign(answers, {
    principals: await admin.identity.listPrincipals(),
    grants: await admin.projects.listGrants({ project }),
    policy: await admin.policies.getPolicy(orders),
    tags: await admin.policies.listTags({ project }),
    tagPolicies: await admin.policies.listTagPolicies({ project }),
    shares: await admin.shares.listShares({ project }),
    views: await admin.materializedViews.listMaterializedViews({ project }),
    sources: await admin.sources.listSources({ project }),
    loads: await admin.loads.listLoads({ project }),
    holds: await admin.holds.listHolds({ project }),
    retentions: await admin.retention.listRetentions({ project }),
    secrets: await admin.secrets.listSecrets(),
    savedQueries: await admin.savedQueries.listSavedQueries({ project }),
  });
  const plain = (key: string, value: unknown) =>
    key === "$typeName" ? undefined : typeof value === "bigint" ? String(value) : value;
  return JSON.parse(JSON.stringify(answers, plain));
}
