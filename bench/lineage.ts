/** What protection that follows the data costs a reader, and how soon a new tag holds among many derived tables. */
import { MaskKind } from "@lakehouse/proto/v1";
import { compare, type Row, timed } from "./measure.ts";
import { items, key } from "./small-reads.ts";
import type { Stage } from "./stage.ts";

const project = "lake";
const depth = 10;
const uncached = { useCache: false };

export async function* lineage({ lake: { admin }, narrowed }: Stage, scale: number): AsyncIterable<Row> {
  async function copyChain(name: string, columns: string, limit = ""): Promise<string> {
    await admin.query(`CREATE TABLE bench.${name}_1 AS SELECT ${columns} FROM bench.origin ${limit}`);
    for (let link = 2; link <= depth; link++)
      await admin.query(`CREATE TABLE bench.${name}_${link} AS FROM bench.${name}_${link - 1}`);
    return `${name}_${depth}`;
  }

  for (const table of ["origin", "own"]) {
    await admin.query(`CREATE TABLE bench.${table} AS ${items}`);
    const masks = [{ column: "name", kind: MaskKind.DIGEST }];
    await admin.policies.setPolicy({ project, schema: "bench", table, filter: "kind < 5", masks });
  }
  const read = (table: string) => (turn: number) =>
    narrowed.query(`FROM bench.${table} WHERE id = ${key(turn)}`, uncached);
  for (const [label, table] of [
    ["", await copyChain("same", "*")],
    [" under other names", await copyChain("renamed", "id, name AS label, kind AS sort, price")],
  ] as const) {
    const work = `Point read ${depth} copies from its policy${label}, against one with that policy of its own`;
    yield { work, ...(await compare(read(table), read("own"))), atMost: 1.05 };
  }

  const count = Math.round(2000 * scale);
  let last = "";
  for (let chain = 0; chain < count / depth; chain++) last = await copyChain(`many${chain}`, "*", "LIMIT 1");
  await admin.policies.setTagPolicy({ project, tag: "late", mask: { kind: MaskKind.BLANK } });
  const tag = { project, schema: "bench", table: "origin", column: "price", tag: "late" };
  const priceOf = async () => (await narrowed.query(`SELECT price FROM bench.${last}`)).rows[0]?.[0];
  const times: Record<"tag" | "read", number[]> = { tag: [], read: [] };
  for (let round = 0; round < 5; round++) {
    if ((await priceOf()) === null) throw new Error("The price is masked before it is tagged.");
    times.tag.push(await timed(() => admin.policies.setTag(tag)));
    times.read.push(
      await timed(async () => (await priceOf()) === null || Promise.reject(new Error("The tag doesn't hold."))),
    );
    await admin.policies.removeTag(tag);
  }
  const tables = `${count.toLocaleString("en")} derived tables`;
  yield { work: `Setting a tag that reaches ${tables}`, unit: "ms", ours: times.tag };
  yield { work: "The next statement, for which it holds", unit: "ms", ours: times.read, atMost: 1000 };
}
