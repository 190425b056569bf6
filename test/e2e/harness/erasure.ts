/** Spreads one person's rows to every place that a lake can keep them, for an erasure to find. */
import { type Job, JobState } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { expect } from "vitest";
import type { Lake } from "./lake.ts";
import { objectsOf } from "./objects.ts";
import { placesOf } from "./search.ts";

const project = "lake";

/** It sorts before the other values, so it is in the statistics too. */
export const secret = "aaron.zxqv";

/** For an erasure that is only about its own tables. */
export const keepingTheRest = { keepDerived: true, keepOriginals: true, keepLiterals: true };

export const countsOf = ({ steps }: Job): Record<string, Record<string, number>> =>
  Object.fromEntries(
    steps.map(({ name, counts }) => [
      name,
      Object.fromEntries(Object.entries(counts).map(([key, n]) => [key, Number(n)])),
    ]),
  );

export async function succeeded(lake: Lake, started: { job?: Pick<Job, "id"> }): Promise<Job> {
  const job = await lake.admin.waitForJob(started.job?.id ?? "");
  expect(job, job.error?.message).toMatchObject({ state: JobState.SUCCEEDED });
  return job;
}

/** The request that erases it all. The table `shop.orders` goes by a subquery on a table that is erased before it in the list. */
export const everywhere = {
  project,
  tables: [
    { schema: "shop", table: "people", where: `email LIKE '${secret}%'` },
    { schema: "shop", table: "orders", where: `person IN (SELECT id FROM people WHERE email LIKE '${secret}%')` },
    { schema: "raw", table: "signups", where: `email = '${secret}'` },
  ],
  removeOriginals: true,
  removeLiterals: true,
};

/** Gives a check to run after the erasure. */
export async function spreadSecret(lake: Lake): Promise<() => Promise<void>> {
  const { admin } = lake;
  const objects = objectsOf(lake.storage);
  const run = async (...statements: string[]) => {
    for (const sql of statements) await admin.query(sql);
  };
  const rows = async (sql: string) => (await admin.query(sql)).rows;
  const refused = (sql: string) => expect(admin.query(sql)).rejects.toThrow();
  const send = (content: string) =>
    admin.loads.uploadDrop({ project, source: "signups", fileName: "a.csv" }, Buffer.from(content));

  const order = (...orders: [person: number, text: string][]) =>
    `INSERT INTO shop.orders VALUES ${orders.map(([n, text]) => `(${n}, '${text}', {note: '${text}'}::VARIANT, '${text}', 'POINT(${n} ${n})')`)}`;

  await run("CREATE SCHEMA shop", "CREATE SCHEMA raw", "CREATE TABLE shop.other AS SELECT 1 AS n");
  const { snapshotId: early } = await admin.query("INSERT INTO shop.other VALUES (2)");
  await run(
    "DELETE FROM shop.other WHERE n = 1",
    // Earlier tables of the name, and an earlier name of the table.
    `CREATE TABLE shop.people AS SELECT '${secret}' AS dropped`,
    "DROP TABLE shop.people",
    `CREATE TABLE shop.people AS SELECT '${secret}' AS replaced`,
    "DROP TABLE shop.people",
    "CREATE TABLE shop.draft (id INTEGER PRIMARY KEY, email VARCHAR UNIQUE, old VARCHAR)",
    `INSERT INTO shop.draft VALUES (1, '${secret}@a', NULL), (2, 'bea', NULL)`,
    "ALTER TABLE shop.draft RENAME TO people",
    // A dropped column, an updated row and a deleted one. The condition matches none of them.
    `INSERT INTO shop.people VALUES (3, 'cy', '${secret}')`,
    "ALTER TABLE shop.people DROP COLUMN old",
    `INSERT INTO shop.people VALUES (4, '${secret}@b'), (5, '${secret}@c'), (6, 'dee'), (7, 'eve')`,
    "UPDATE shop.people SET email = 'renamed' WHERE id = 4",
    "DELETE FROM shop.people WHERE id = 5",
    "CREATE TABLE shop.orders (person INTEGER, address VARCHAR, more VARIANT, raw BLOB, spot GEOMETRY)",
    "ALTER TABLE shop.orders SET PARTITIONED BY (address)",
    order([1, secret], [2, "main street"]),
    order([1, secret], [6, "main street"]),
  );
  const { jobs } = await admin.maintenance.maintain({ project, schema: "shop", table: "orders" });
  await succeeded(lake, { job: jobs[0] });
  for (const [name, sql] of Object.entries({
    mails: "SELECT email FROM shop.people",
    loud: "SELECT email || '!' AS email FROM shop.mails",
  }))
    await succeeded(lake, await admin.materializedViews.createMaterializedView({ project, schema: "shop", name, sql }));

  // The trail: a message that quotes a row, a refusal, and a comment.
  await refused("SELECT email::INTEGER FROM shop.mails WHERE email < 'b'");
  await refused(`SELECT * FROM shop.people WHERE email = '${secret}' AND nonsense()`);
  // A large text is kept compressed. This one names the table only after its beginning.
  await refused(`SELECT '${secret}', '${"x".repeat(70_000)}', '${secret}' FROM shop.people WHERE nonsense()`);
  const cached = `SELECT email FROM shop.people ORDER BY id -- for ${secret}`;
  const { statementId: id } = await admin.query(cached, { question: `Who is ${secret}?` });

  // Saved queries, of which only one names an erased table.
  for (const [name, sql] of Object.entries({
    about: `FROM Shop.people WHERE email = '${secret}'`,
    other: "FROM shop.other WHERE n = 2",
  }))
    await admin.savedQueries.setSavedQuery({ id: crypto.randomUUID(), name, sql });

  const columns = [{ name: "age", type: "INTEGER" }];
  await admin.sources.setSource({ project, name: "signups", source: { schema: "raw", table: "signups", columns } });
  await send(`email,age\n${secret},30\nbea,31\n`);
  await send(`email,age\n${secret},30\nbea,31\n`);
  const innocent = (await send("email,age\ncy,32\n")).load?.path ?? "";
  await expect(send(`email,age\n33,${secret}\n`)).rejects.toThrow(secret);

  // What dead attempts leave.
  const [file = ""] = (await placesOf(lake, secret)).filter((place) => place.startsWith("_tables/shop/people/"));
  await objects.put(`_tables/shop/people/ducklake-${crypto.randomUUID()}.parquet`, await objects.get(file));
  await objects.put(`_system/staging/${crypto.randomUUID()}.parquet`, await objects.get(file));

  const kinds = [
    "_audit/",
    "_system/staging/",
    "_tables/raw/",
    "_tables/shop/loud/",
    "_tables/shop/orders/",
    "landing/",
  ];
  const tables = [
    "audit_records",
    "large_texts",
    "statement_outcomes",
    "statement_questions",
    "saved_queries",
    "loads",
    "file_column_stats",
    "table_column_stats",
    "partition_value",
  ];
  const missing = async (): Promise<string[]> => {
    const places = await placesOf(lake, secret);
    return [...kinds, ...tables].filter((kind) => !places.some((place) => place.includes(kind)));
  };
  await expect.poll(missing, { interval: 500 }).toEqual([]);

  return async () => {
    const people = [["bea"], ["cy"], ["renamed"], ["dee"], ["eve"]];
    expect(await rows(cached.replace(/--.*/, ""))).toEqual(people);
    // Later writes neither bring the old statistics back, nor make filters miss the rows that were kept.
    await run(order([8, "zoo"]), order([9, "zoo"]));
    for (const filter of [
      "address = 'main street'",
      "more.note::VARCHAR < 'n'",
      "spot && 'LINESTRING(0 0, 7 7)'::GEOMETRY",
    ])
      expect(await rows(`SELECT person FROM shop.orders WHERE ${filter} ORDER BY 1`), filter).toEqual([[2], [6]]);
    expect(await placesOf(lake, secret)).toEqual([]);
    expect((await admin.provenance.replay({ id })).reads[0]?.today?.explanation).toContain("no fingerprint");
    expect((await admin.savedQueries.listSavedQueries()).queries.map(({ sql }) => sql)).toEqual([
      "FROM Shop.people WHERE email = ?",
      "FROM shop.other WHERE n = 2",
    ]);
    expect(await rows("SELECT email FROM raw.signups ORDER BY 1")).toEqual([["bea"], ["cy"]]);
    expect(await rows("FROM shop.loud ORDER BY 1")).toEqual(people.map(([email]) => [`${email}!`]).sort());
    expect(await objects.list("landing/")).toEqual([innocent]);
    expect(await rows(`FROM shop.other AT (VERSION => ${early}) ORDER BY n`)).toEqual([[1], [2]]);
    const past = admin.query(`FROM shop.people AT (VERSION => ${Number(early) + 2})`);
    await expect(past).rejects.toThrow("no longer kept");
  };
}
