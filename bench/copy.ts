import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Login, loginOf, psql } from "@lakehouse/e2e/harness/pgwire";
import { compare, type Row } from "./measure.ts";
import { residentBytes } from "./memory.ts";
import { withMillion } from "./million.ts";
import type { Stage } from "./stage.ts";

const columns = "(id bigint, name text, price numeric(12, 2), placed timestamp)";

async function run(login: Login, sql: string, tag: string): Promise<void> {
  const { stdout, stderr } = await psql(login, "-c", sql);
  if (stdout.trim() !== tag) throw new Error(`psql answered "${stdout.trim()}". ${stderr}`);
}

function copy(login: Login, rest: string, millions = 1): Promise<void> {
  return run(login, `\\copy ${rest} (FORMAT binary)`, `COPY ${millions * 1e6}`);
}

/** The columns of `bench.million`, with values that follow no pattern and so hardly compress. */
function randomRows(millions: number): string {
  const values = "(random() * 1e12)::bigint, md5(i::text), (random() * 1e6)::numeric(12, 2)";
  const placed = "timestamp '2030-01-01' + random() * interval '365 days'";
  return `(SELECT ${values}, ${placed} FROM generate_series(1, ${millions * 1e6}) i)`;
}

/** The most that each process held meanwhile, in MB. */
async function peaksDuring(pids: number[], work: () => Promise<void>): Promise<number[]> {
  let peaks = pids.map(residentBytes);
  using _ = setInterval(() => {
    peaks = pids.map((pid, index) => Math.max(residentBytes(pid), peaks[index] ?? 0));
  }, 20);
  await work();
  return peaks.map((bytes) => bytes / 1e6);
}

/** A million rows out and in by psql's binary `\copy`. Both sides load the same file, which Postgres wrote. */
export async function* binaryCopies(stage: Stage): AsyncIterable<Row> {
  const lake = loginOf(stage.lake, "reader@example.com", stage.readerToken);
  const postgres = await withMillion(stage.lake);
  async function against(work: string, rest: string): Promise<Row> {
    const times = await compare(
      () => copy(lake, rest),
      () => copy(postgres, rest),
      { turns: 1 },
    );
    return { work, ...times, atMost: 1 };
  }
  yield await against("1,000,000 rows out by binary COPY, against Postgres", "bench.million TO '/dev/null'");

  await using folder = await mkdtempDisposable(join(tmpdir(), "lakehouse-bench-"));
  const file = join(folder.path, "rows");
  for (const login of [lake, postgres]) await run(login, `CREATE TABLE bench.copied ${columns}`, "CREATE TABLE");
  await copy(postgres, `bench.million TO '${file}'`);
  yield await against("The same rows in", `bench.copied FROM '${file}'`);
  await copy(postgres, `${randomRows(1)} TO '${file}'`);
  yield await against("As many rows of random values in", `bench.copied FROM '${file}'`);
}

/** Whether the services that the rows pass through hold more for five million than for one. */
export async function* copyMemory({ lake, gateway, ingest, readerToken }: Stage): AsyncIterable<Row> {
  const login = loginOf(lake, "reader@example.com", readerToken);
  const postgres = await withMillion(lake);
  await using folder = await mkdtempDisposable(join(tmpdir(), "lakehouse-bench-"));
  const fileOf = (millions: number): string => join(folder.path, `${millions}`);
  for (const millions of [1, 5]) await copy(postgres, `${randomRows(millions)} TO '${fileOf(millions)}'`, millions);

  const services =
    gateway === ingest ? { "The gateway's and ingest's process": gateway } : { "The gateway": gateway, Ingest: ingest };
  const pids = Object.values(services).map(({ pid }) => pid);
  const peaksFor = (millions: number) =>
    peaksDuring(pids, async () => {
      await run(login, `CREATE OR REPLACE TABLE bench.passed ${columns}`, "CREATE TABLE");
      await copy(login, `bench.passed FROM '${fileOf(millions)}'`, millions);
      await copy(login, "bench.passed TO '/dev/null'", millions);
    });
  // The smaller comes first, because a process is slow to give memory back.
  await peaksFor(1);
  const small = await peaksFor(1);
  const large = await peaksFor(5);
  for (const [index, name] of Object.keys(services).entries()) {
    const work = `${name}, at most, while 5,000,000 rows are copied in and out, against 1,000,000`;
    yield {
      work,
      unit: "MB",
      ours: large.slice(index, index + 1),
      baseline: small.slice(index, index + 1),
      atMost: 1.25,
    };
  }
}
