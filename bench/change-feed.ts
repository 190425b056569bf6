/** The same change in a table, and in one with ten times its rows. */
import { compare, type Row } from "./measure.ts";
import type { Stage } from "./stage.ts";

export async function* changeFeed({ lake }: Stage, scale: number): AsyncIterable<Row> {
  const query = (sql: string) => lake.admin.query(sql);
  const million = Math.round(1_000_000 * scale);
  const changed = Math.round(million / 100);

  /** Gives a read of the changes that an update of its newest rows made. */
  async function changedTable(table: string, millions: number): Promise<() => Promise<unknown>> {
    await query(`CREATE TABLE ${table} (id BIGINT, kind INTEGER, name VARCHAR, price DECIMAL(10,2))`);
    for (let load = 0; load < millions; load++) {
      await query(`INSERT INTO ${table} SELECT range, range % 100, md5(range::VARCHAR), range % 9973 / 100
        FROM range(${load * million}, ${(load + 1) * million})`);
    }
    const { snapshotId } = await query(
      `UPDATE ${table} SET price = price + 1 WHERE id >= ${millions * million - changed}`,
    );
    const sql = `SELECT _change_type, sum(price) FROM table_changes('${table}', ${Number(snapshotId) - 1}) GROUP BY ALL`;
    return () => query(sql);
  }

  await query("CREATE SCHEMA feed");
  const [large, small] = [await changedTable("feed.large", 10), await changedTable("feed.small", 1)];
  const count = (rows: number): string => rows.toLocaleString("en");
  yield {
    work: `The feed of ${count(changed)} updated rows among ${count(10 * million)}, against among ${count(million)}`,
    ...(await compare(large, small, { turns: 4 })),
    atMost: 2,
  };
}
