import { connectPostgres, type Login, loginOf, psql } from "@lakehouse/e2e/harness/pgwire";
import { compare, type Row } from "./measure.ts";
import { withMillion } from "./million.ts";
import { items, key, pointRead } from "./small-reads.ts";
import type { Stage } from "./stage.ts";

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

  const postgres = await withMillion(lake);
  const read = (from: Login) => async (): Promise<void> => {
    const args = ["-At", "-c", "\\o /dev/null", "-c", "SELECT * FROM bench.million", "-c", "\\echo :ROW_COUNT"];
    const { stdout, stderr } = await psql(from, ...args);
    if (stdout.trim() !== "1000000") throw new Error(`psql got ${stdout.trim()} rows. ${stderr}`);
  };
  const long = await compare(read(login), read(postgres), { turns: 1 });
  yield { work: "1,000,000 rows to psql, against Postgres", ...long, atMost: 2 };
}
