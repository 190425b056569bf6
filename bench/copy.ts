import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Login, loginOf, psql } from "@lakehouse/e2e/harness/pgwire";
import { compare, type Row } from "./measure.ts";
import { withMillion } from "./million.ts";
import type { Stage } from "./stage.ts";

async function run(login: Login, sql: string, tag: string): Promise<void> {
  const { stdout, stderr } = await psql(login, "-c", sql);
  if (stdout.trim() !== tag) throw new Error(`psql answered "${stdout.trim()}". ${stderr}`);
}

/** `bench.million` out and in again by psql's binary `\copy`. Both sides load the file that Postgres wrote. */
export async function* binaryCopies(stage: Stage): AsyncIterable<Row> {
  const lake = loginOf(stage.lake, "reader@example.com", stage.readerToken);
  const postgres = await withMillion(stage.lake);
  const copy = (login: Login, rest: string) => () => run(login, `\\copy ${rest} (FORMAT binary)`, "COPY 1000000");
  const against = (rest: string) => compare(copy(lake, rest), copy(postgres, rest), { turns: 1 });
  yield {
    work: "1,000,000 rows out by binary COPY, against Postgres",
    ...(await against("bench.million TO '/dev/null'")),
    atMost: 1,
  };

  const folder = await mkdtemp(join(tmpdir(), "lakehouse-bench-"));
  try {
    const file = join(folder, "million");
    await copy(postgres, `bench.million TO '${file}'`)();
    const create = "CREATE TABLE bench.copied (id bigint, name text, price numeric(12, 2), placed timestamp)";
    for (const login of [lake, postgres]) await run(login, create, "CREATE TABLE");
    yield { work: "The same rows in", ...(await against(`bench.copied FROM '${file}'`)), atMost: 1 };
  } finally {
    await rm(folder, { recursive: true });
  }
}
