/** Questions of the system views, among many statements. */
import { askPostgres } from "@lakehouse/e2e/harness/postgres";
import { type Row, timed } from "./measure.ts";
import type { Stage } from "./stage.ts";

const days = 30;

/** Reads of 50 tables by 200 principals, spread evenly over the last days. */
const addStatements = `WITH records AS (
    INSERT INTO catalog.audit_records (time, principal_id, principal, action, project, statement_id, attempt, sql, details,
      tables_read, columns_named, columns_behind, traceparent, due_at)
    SELECT now() - interval '${days} days' * (1 - n::float8 / $1::int), md5((n % 200)::text)::uuid, 'user' || n % 200 || '@example.com',
      'lakehouse.statement.read', 'lake', gen_random_uuid(), 0,
      format('SELECT id, name, sum(price) FROM bench.t%s WHERE kind = %s AND id > %s GROUP BY ALL', n % 50, n % 7, n),
      jsonb_build_object('label', 'report ' || n % 30), ARRAY['bench.t' || n % 50],
      jsonb_build_object('bench.t' || n % 50, ARRAY['id', 'name', 'price', 'kind']), '{}',
      '00-' || md5(n::text) || '-0000000000000001-00', now()
    FROM generate_series(1, $1::int) n RETURNING statement_id
  ), outcomes AS (
    INSERT INTO catalog.statement_outcomes (statement_id, state, duration_ms) SELECT statement_id, 'succeeded', random() * 1000 FROM records
  ) INSERT INTO catalog.statement_usage
  SELECT statement_id, round(random() * 1e6) / 1000, random() * 1e9, random() * 1e9, round(random() * 1e4) / 1000 FROM records`;

const costs = "SELECT principal, sum(cpu_ms), sum(bytes_read) FROM information_schema.statements";
const today = "start_time > now() - INTERVAL 1 DAY";
const earlier = `start_time::DATE = '${new Date(Date.now() - 20 * 86_400_000).toISOString().slice(0, 10)}'`;

const questions: [work: string, sql: string, atMost?: number][] = [
  ["The last day's cost by principal", `${costs} WHERE ${today} GROUP BY ALL`, 1000],
  ["The same for an earlier day", `${costs} WHERE ${earlier} GROUP BY ALL`, 1000],
  [
    "The last day's cost by table",
    `SELECT table_name, sum(cpu_ms) FROM information_schema.statements s JOIN information_schema.statement_tables t
     USING (statement_id) WHERE s.${today} AND t.${today} GROUP BY ALL`,
    1000,
  ],
  [
    "All columns of the last day's ten dearest",
    `FROM information_schema.statements WHERE ${today} ORDER BY cpu_ms DESC LIMIT 10`,
    1000,
  ],
  ["All time's cost by principal", `${costs} GROUP BY ALL`],
  [
    "Each table's last read",
    "SELECT table_name, max(start_time) FROM information_schema.statement_tables GROUP BY ALL",
  ],
];

export async function* systemViews({ lake }: Stage, scale: number): AsyncIterable<Row> {
  const count = Math.round(500_000 * scale);
  await askPostgres(lake.controlUrl, addStatements, [count]);
  // They count as exported, or their export would run beside the questions.
  await askPostgres(
    lake.controlUrl,
    "UPDATE catalog.audit_export SET through_id = (SELECT max(id) FROM catalog.audit_records)",
  );
  await askPostgres(lake.controlUrl, "VACUUM ANALYZE");
  for (const [work, sql, atMost] of questions) {
    const [, ...ours] = await Array.fromAsync({ length: atMost ? 6 : 3 }, () => timed(() => lake.admin.query(sql)));
    yield { work: `${work}, among ${count.toLocaleString("en")} statements of ${days} days`, unit: "ms", ours, atMost };
  }
}
