import { objectsOf } from "@lakehouse/e2e/harness/objects";
import { type Recipient, recipientWith } from "@lakehouse/e2e/harness/recipient";
import { compare, type Row, timed } from "./measure.ts";
import type { Stage } from "./stage.ts";

const rounds = 5;

/** A read ends when the recipient has its links. The filter gives each recipient an export of their own. */
export async function* shares({ lake, bare }: Stage, scale: number): AsyncIterable<Row> {
  const rowCount = Math.round(6_000_000 * scale);
  await lake.admin.query(`CREATE TABLE bench.sales AS
    SELECT i AS id, 'customer ' || hash(i) % 100000 AS customer, ['web', 'shop', 'phone'][i % 3 + 1] AS channel,
      TIMESTAMP '2020-01-01' + to_seconds(i) AS sold_at, (hash(i, 1) % 1000000 / 100)::DECIMAL(10,2) AS amount,
      (hash(i, 2) % 5000 / 1000)::DOUBLE AS weight, md5(i::TEXT) AS note
    FROM range(${rowCount}) t(i)`);
  const share = { project: "lake", share: "bench" };
  await lake.admin.shares.createShare({ ...share, name: share.share });
  await lake.admin.shares.setSharedTable({ ...share, schema: "bench", table: "sales", filter: "customer <> @me" });
  const recipients: Recipient[] = [];
  for (let round = 0; round <= rounds; round++) {
    const { profile } = await lake.admin.shares.createRecipient({ ...share, label: `customer ${round} and co` });
    recipients.push(recipientWith(profile, share.share));
  }

  async function read(round: number): Promise<void> {
    const reply = await recipients[round]?.query("bench.sales");
    const rows = reply?.files.reduce((sum, { stats }) => sum + JSON.parse(stats).numRecords, 0);
    if (rows !== rowCount) throw new Error(`The share gave ${rows} rows: ${reply?.text.slice(0, 300)}`);
  }
  const baseline = (round: number) =>
    bare.run(`COPY (FROM lake.bench.sales WHERE customer <> 'customer ${round} and co')
      TO 's3://${lake.storage.LAKE_BUCKET}/bare/sales-${round}.parquet' (FORMAT parquet, COMPRESSION zstd)`);
  const first = await compare(read, baseline, { rounds, turns: 1 });
  yield { work: `A share's first read of ${rowCount.toLocaleString("en")} rows`, ...first, atMost: 1.5 };

  const stored = () => objectsOf(lake.storage).list("_system/shares/");
  const before = new Set(await stored());
  const ours = await Array.fromAsync(recipients.keys().drop(1), (round) => timed(() => read(round)));
  const written = (await stored()).filter((key) => !before.has(key));
  if (written.length > 0) throw new Error(`A second read wrote ${written.join(", ")}.`);
  yield { work: "Its second read, which writes nothing", ...first, ours };
}
