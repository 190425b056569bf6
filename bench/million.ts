import type { Lake } from "@lakehouse/e2e/harness/lake";
import type { Login } from "@lakehouse/e2e/harness/pgwire";
import { askPostgres } from "@lakehouse/e2e/harness/postgres";

/** SQL that both dialects read alike. */
const million = `SELECT i::BIGINT AS id, 'item ' || i AS name, (i * 1.5)::DECIMAL(12,2) AS price,
  TIMESTAMP '2030-01-01' + i * INTERVAL '1 second' AS placed FROM generate_series(1, 1000000) t(i)`;

/** Makes `bench.million` in the lake and in a real Postgres, and gives the login to that. */
export async function withMillion(lake: Lake): Promise<Login> {
  const create = `CREATE TABLE IF NOT EXISTS bench.million AS ${million}`;
  await lake.admin.query(create);
  await askPostgres(lake.ducklakeUrl, `CREATE SCHEMA IF NOT EXISTS bench; ${create}`);
  const { hostname: host, port, username: user, password, pathname } = new URL(lake.ducklakeUrl);
  return { host, port: Number(port), user, password, database: pathname.slice(1) };
}
