import { connectPostgres, type Login, loginOf, psql } from "@lakehouse/e2e/harness/pgwire";
import { askPostgres } from "@lakehouse/e2e/harness/postgres";
import { binaryCopies } from "./copy.ts";
import { compare, type Row } from "./measure.ts";
import { items, key, pointRead } from "./small-reads.ts";
import type { Stage } from "./stage.ts";

/** SQL that both dialects read alike. */
const million = `SELECT i AS id, 'item ' || i AS name, (i * 1.5)::DECIMAL(12,2) AS price,
  TIMESTAMP '2030-01-01' + i * INTERVAL '1 second' AS placed FROM generate_series(1, 1000000) t(i)`;

/** Point reads against our own REST, and a long result against Postgres itself. */
export async function* wire({ lake, reader, readerToken }: Stage): AsyncIterable<Row> {
  const login = loginOf(lake, "reader@example.com", readerToken);
  await lake.admin.query(`CREATE OR REPLACE TABLE bench.items AS ${items}`);
  await using client = await connectPostgres(login);
  // The wire has no way to turn the result cache off, so no key is asked for twice, on either side.
  const literal = await compare(
    (turn) => client.query(pointRead(turn)),
    (turn) => reader.query(pointRead(turn + 1000)),
  );
  yield { work: "Point read over the Postgres wire, against REST", ...literal, atMost: 1 };
  const text = "SELECT * FROM bench.items WHERE id = $1";
  const bound = await compare(
    (turn) => client.query({ name: "point", text, values: [key(turn)] }),
    (turn) => reader.query(text, { parameters: [key(turn + 1000)] }),
  );
  yield { work: "The same, prepared with a parameter", ...bound, atMost: 1 };

  await lake.admin.query(`CREATE TABLE bench.million AS ${million}`);
  await askPostgres(lake.ducklakeUrl, `CREATE SCHEMA bench; CREATE TABLE bench.million AS ${million}`);
  const { hostname: host, port, username: user, password, pathname } = new URL(lake.ducklakeUrl);
  const read = (from: Login) => async (): Promise<void> => {
    const args = ["-At", "-c", "\\o /dev/null", "-c", "SELECT * FROM bench.million", "-c", "\\echo :ROW_COUNT"];
    const { stdout, stderr } = await psql(from, ...args);
    if (stdout.trim() !== "1000000") throw new Error(`psql got ${stdout.trim()} rows. ${stderr}`);
  };
  const postgres = { host, port: Number(port), user, password, database: pathname.slice(1) };
  const long = await compare(read(login), read(postgres), { turns: 1 });
  yield { work: "1,000,000 rows to psql, against Postgres", ...long, atMost: 2 };
  yield* binaryCopies(loginOf(lake, "admin@localhost", lake.adminToken), postgres);
}
