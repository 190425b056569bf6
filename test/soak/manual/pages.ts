/** What each page's examples take for granted. A page that isn't here is run as it stands. */

export interface Page {
  /** Shell commands that run first. Their variables stay set. */
  given?: string;
  /** The page's placeholders, and what stands in for each. */
  fill?: Record<string, string>;
  /** Shell commands that run before the statement that begins so. */
  before?: Record<string, string>;
  /** Why the example that holds this text isn't run here. */
  notRun?: Record<string, string>;
  /** Texts that the examples print. */
  prints?: string[];
}

const sql = (...statements: string[]) => statements.map((each) => `lakehouse sql "${each}"`).join("\n");
const newest = `$(lakehouse sql "DESCRIBE HISTORY sales.orders" --format csv | sed -n '2s/,.*//p')`;

/** For every page. They share a lake, and run in the order below. */
export const common = `
${sql(...["sales", "travel", "crm", "hr", "marts", "staging", "analytics"].map((schema) => `CREATE SCHEMA ${schema}`))}
${sql("CREATE TABLE sales.orders AS SELECT 1 AS order_id, 150 AS total", "CREATE TABLE sales.customers AS SELECT 1 AS customer_id")}
${sql(...["orders", "revenue", "customers"].map((table) => `CREATE TABLE marts.${table} AS SELECT 'published' AS word`))}
lakehouse user create ana@example.com
lakehouse grant share admin@localhost`;

export const pages: Record<string, Page> = {
  "docs/demo.md": { fill: { ".lakehouse/": "lake/" }, prints: ["Customer"] },
  "docs/questions.md": { notRun: { "npm start": "`npm run test:model` scores a real model." }, prints: ["customers"] },
  "docs/importing.md": {
    given: `TOKEN=$LAKEHOUSE_TOKEN; cp $DATA/airports.csv .; echo '{"order_id": 2, "total": 50}' | gzip > orders.jsonl.gz`,
    fill: { ".xlsx": ".jsonl.gz", "curl ": "curl --fail --silent " },
    prints: ['"rowCount":3376'],
  },
  "docs/sql.md": {
    given: `version=${newest}`,
    fill: { "12": "$version", "1 HOUR": "0 HOUR" },
    before: { UNDROP: sql("DROP TABLE sales.orders") },
    prints: ["with_tax"],
  },
  "docs/change-feed.md": {
    given: `version=${newest}`,
    fill: { "12, 20": "0, $version", "1 HOUR": "0 HOUR" },
    prints: ["_change_type"],
  },
  "docs/maintenance.md": {
    given: `version=${newest}`,
    fill: {
      "412": "$version",
      "lakehouse job list": "lakehouse job list; lakehouse hold release sales.orders audit-2030",
    },
    prints: ["audit-2030"],
  },
  "docs/replay.md": {
    given: `${sql("FROM sales.customers")}; id=$(lakehouse history --limit 1 --format json | grep -m 1 -o '[0-9a-f-]\\{36\\}')`,
    fill: { " ID": " $id" },
    prints: ["same"],
  },
  "docs/events.md": { fill: { "--follow ": "" }, prints: ["lakehouse.table.committed"] },
  "docs/security.md": {
    given: `lakehouse group create managers; lakehouse group create pipelines; lakehouse group add managers ana@example.com
      ${sql("CREATE TABLE hr.people AS SELECT 'ana@example.com' AS manager, 9 AS salary, '555-0142' AS phone, 'x' AS email")}`,
    prints: ["0142", "a…"],
  },
  "docs/governance-sql.md": { given: "lakehouse group create payroll", prints: ["group:payroll"] },
  "docs/erasure.md": {
    given: sql(
      "CREATE TABLE crm.people AS SELECT 1 AS id, 'ada@example.com' AS email",
      "CREATE TABLE crm.orders AS SELECT 1 AS person_id",
    ),
    fill: { "= ? WHERE id = ?": "= 'new@example.com' WHERE id = 1" },
  },
  "docs/sharing.md": {
    given: sql("CREATE TABLE analytics.revenue AS SELECT 'Acme' AS partner, 'a@example.com' AS email"),
  },
  "docs/python.md": {
    notRun: {
      "pip install": "The test of the packages does.",
      ...Object.fromEntries(["dlt", "@dg.asset"].map((text) => [text, "`npm run test:python` has these tools."])),
    },
  },
  "clients/typescript/README.md": {
    given: `cp $DATA/airports.csv .; ${sql("CREATE SCHEMA geo")}`,
    fill: { '"http://127.0.0.1:7300", token': "process.env.LAKEHOUSE_URL, token: process.env.LAKEHOUSE_TOKEN" },
  },
  "docs/changes.md": {
    fill: { '"http://127.0.0.1:7300", token': "process.env.LAKEHOUSE_URL, token: process.env.LAKEHOUSE_TOKEN" },
  },
  "docs/postgres.md": { fill: { "7302": "$WIRE_PORT", ".com lake": ".com lake -c 'SELECT 6 * 7'" }, prints: ["42"] },
  "docs/mounts.md": {
    given: "lakehouse user create mona@example.com",
    fill: {
      '"…", "secret_access_key": "…"': `"'$KEY_ID'", "secret_access_key": "'$SECRET_KEY'"`,
      "…": "any",
      "warehouse-keys": "vendor-keys",
      "s3://vendor/exports": "s3://$BUCKET/exports --endpoint $BUCKET_ENDPOINT",
      "s3://warehouse": "s3://$BUCKET/warehouse --endpoint $BUCKET_ENDPOINT",
      "https://catalog.example.com": "$ICEBERG",
    },
    before: {
      "lakehouse remote crawl ice": `lakehouse remote grant write ice admin@localhost
        lakehouse publish iceberg marts.revenue --remote ice --namespace finance --name ledger`,
    },
    prints: ["mounted"],
  },
  "docs/publishing.md": { notRun: { delta_scan: "It is for another engine. The tests of Delta read copies so." } },
  "docs/backup.md": {
    fill: {
      "npm run backup": "backup=$(lakehouse backup)",
      "npm run restore --": "lakehouse restore",
      "backups/20300131T090000Z": "$backup",
    },
    before: { "lakehouse restore backups": sql("DROP TABLE IF EXISTS sales.orders_friday") },
    notRun: { "export LAKEHOUSE_DATABASE_URL": "The tests of restoring follow the runbook." },
    prints: ["DRILL PASSED"],
  },
  "docs/identity.md": {
    given: `lakehouse service-account create etl; lakehouse group create finance; lakehouse token create --label spare
      id=$(lakehouse token list --format csv | sed -n '/spare/s/,.*//p')`,
    fill: { " ID": " $id" },
  },
  "docs/loading.md": {
    given: `printf 'order_id\\n1\\n' > orders_1.csv; echo report > q1.pdf
      ${sql("CREATE SCHEMA gold", "CREATE TABLE gold.dim_customer (customer_id INTEGER, region VARCHAR, email VARCHAR)")}`,
  },
  "docs/partitioning.md": {
    given: sql(
      "CREATE TABLE curated.orders AS SELECT 1 AS customer_id, now() AS ordered_at, current_date AS day, 5 AS amount",
      "CREATE TABLE curated.events AS SELECT now() AS ts",
    ),
  },
  "docs/system-views.md": {
    given: `${sql("CREATE OR REPLACE TABLE crm.contacts AS SELECT 'a@example.com' AS email", "CREATE TABLE crm.unread (n INT)")}
      ${sql("CREATE TABLE crm.mailing AS SELECT lower(email) AS address FROM crm.contacts")}
      lakehouse sql --label newsletter "SELECT email FROM crm.contacts"
      lakehouse tag set crm.contacts.email pii`,
    prints: ["cpu_seconds", "unread", "crm.mailing.address", "admin@localhost: newsletter", "computed"],
  },
  "docs/materialized-views.md": { prints: ["amount"] },
  "docs/operations.md": { notRun: { "CREATE ROLE": "It is for Postgres." } },
  "docs/dbt.md": { notRun: { "": "`npm run test:python` runs the adapter." } },
  "docs/spark.md": { notRun: { "": "`npm run test:spark` has a Spark." } },
  "docs/kubernetes.md": { notRun: { "": "`npm run test:cluster` has a cluster." } },
};
