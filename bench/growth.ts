/** How time grows with the audit trail's length, and with a value's depth. */
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { askPostgres } from "@lakehouse/e2e/harness/postgres";
import { StatementState } from "@lakehouse/proto/v1";
import { compare, median, type Row, timed } from "./measure.ts";
import type { Stage } from "./stage.ts";

const smallTrail = 5000;
const start = Date.now() - 86_400_000;

/** Reads by the administrator, a millisecond apart. The first hundred are of a table that is never read again, and fail. */
const addRecords = `WITH records AS (
    INSERT INTO catalog.audit_records (time, principal_id, principal, action, project, statement_id, attempt, sql, tables_read, due_at)
    SELECT $3::timestamptz + n * interval '1 ms', id, name, 'lakehouse.statement.read', 'lake', gen_random_uuid(), 0,
      'SELECT ' || n, ARRAY[CASE WHEN n <= 100 THEN 'bench.rare' ELSE 'bench.t' || n % 50 END], now()
    FROM generate_series($1::int, $2::int) n, (SELECT id, name FROM catalog.principals WHERE administrator LIMIT 1) caller
    RETURNING statement_id, tables_read
  ) INSERT INTO catalog.statement_outcomes (statement_id, state)
  SELECT statement_id, CASE WHEN tables_read = '{bench.rare}' THEN 'failed' ELSE 'succeeded' END FROM records`;

export async function* trail({ lake }: Stage, scale: number): AsyncIterable<Row> {
  const { history, audit } = lake.admin;
  const searches = {
    "History's first page": () => history.listStatements({}),
    "Running statements": () => history.listStatements({ state: StatementState.RUNNING }),
    "Failed statements": () => history.listStatements({ state: StatementState.FAILED }),
    "The trail by table": () => audit.listAuditRecords({ table: "bench.rare" }),
    "The trail by action": () => audit.listAuditRecords({ action: "lakehouse.grant" }),
    "The trail's oldest period": () => audit.listAuditRecords({ until: timestampFromMs(start + 1000) }),
  };

  /** Adds records, and gives each search's figures. A first round warms up, and is left out. */
  async function timesWith(first: number, last: number): Promise<number[][]> {
    await askPostgres(lake.controlUrl, addRecords, [first, last, new Date(start)]);
    await askPostgres(lake.controlUrl, "VACUUM ANALYZE");
    const figures: number[][] = [];
    for (const search of Object.values(searches)) {
      const times: number[] = [];
      for (let turn = 0; turn < 40; turn++) times.push(await timed(search));
      figures.push([10, 20, 30].map((from) => median(times.slice(from, from + 10))));
    }
    return figures;
  }

  const records = Math.round(500_000 * scale);
  const small = await timesWith(1, smallTrail);
  const large = await timesWith(smallTrail + 1, records);
  for (const [index, name] of Object.keys(searches).entries()) {
    const work = `${name} among ${records.toLocaleString("en")} records, against ${smallTrail.toLocaleString("en")}`;
    yield { work, unit: "ms", ours: large[index] ?? [], baseline: small[index], atMost: 2 };
  }
}

export async function* nested({ lake, reader }: Stage): AsyncIterable<Row> {
  const write = (depth: number) => () =>
    reader.query(`INSERT INTO bench.deep${depth} VALUES (${"[".repeat(depth)}1.5${"]".repeat(depth)})`);
  const read = (depth: number) => () => reader.query(`FROM bench.deep${depth}`, { useCache: false });
  for (const depth of [10, 20]) {
    await lake.admin.query(`CREATE TABLE bench.deep${depth} (value DOUBLE${"[]".repeat(depth)})`);
    await write(depth)();
  }
  for (const [name, work] of Object.entries({ Reading: read, Writing: write })) {
    const figures = await compare(work(20), work(10), { rounds: 3, turns: 1 });
    yield { work: `${name} a list nested 20 deep, against 10 deep`, ...figures, atMost: 2 };
  }

  const wrapped = (values: number): string => `${"[".repeat(19)}range(${values})::DOUBLE[]${"]".repeat(19)}`;
  for (const values of [50_000, 500_000])
    await lake.admin.query(`CREATE TABLE bench.deep${values} AS SELECT ${wrapped(values)} AS value`);
  const figures = await compare(read(500_000), read(50_000), { rounds: 3, turns: 1 });
  yield { work: "Reading 500,000 values in a list nested 20 deep, against 50,000", ...figures, atMost: 10 };
}
