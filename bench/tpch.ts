import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { FileFormat, MaskKind } from "@lakehouse/proto/v1";
import { compare, type Row } from "./measure.ts";
import { residentBytes } from "./memory.ts";
import { type Stage, wholeGroup } from "./stage.ts";

const tables = ["region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"];

const policies: Record<string, { filter: string; blank: string } | undefined> = {
  customer: { filter: "c_nationkey < 20", blank: "c_address" },
  orders: { filter: "o_orderpriority <> '5-LOW'", blank: "o_clerk" },
  lineitem: { filter: "l_shipmode <> 'FOB'", blank: "l_comment" },
};

async function generate({ lake, bare, grantRead }: Stage, scale: number): Promise<void> {
  await lake.admin.query("CREATE SCHEMA tpch");
  await grantRead("tpch");
  await bare.run(
    `ATTACH ':memory:' AS generated; CALL dbgen(sf = ${scale}, catalog = 'generated'); CREATE SCHEMA memory.by_hand`,
  );
  for (const table of tables) {
    const file = join(lake.folder, `${table}.parquet`);
    await bare.run(`COPY generated.${table} TO '${file}'`);
    await lake.admin.imports.importFile({ schema: "tpch", table, fileName: "table.parquet" }, createReadStream(file));
    await rm(file);
    const policy = policies[table];
    const narrowed = policy
      ? `SELECT * REPLACE (NULL::TEXT AS ${policy.blank}) FROM lake.tpch.${table} WHERE ${policy.filter}`
      : `FROM lake.tpch.${table}`;
    await bare.run(`CREATE VIEW memory.by_hand.${table} AS ${narrowed}`);
    if (!policy) continue;
    const masks = [{ column: policy.blank, kind: MaskKind.BLANK }];
    await lake.admin.policies.setPolicy({
      project: "lake",
      schema: "tpch",
      table,
      filter: policy.filter,
      masks,
      exemptGroups: [wholeGroup],
    });
  }
  await bare.run("DETACH generated");
}

export async function* tpch(stage: Stage, scale: number): AsyncIterable<Row> {
  const { reader, narrowed, bare } = stage;
  await generate(stage, scale);
  const queries = (await bare.runAndReadAll("SELECT query FROM tpch_queries() ORDER BY query_nr"))
    .getRows()
    .map(String);
  const sum = (times: number[]): number => times.reduce((a, b) => a + b);
  const cases = [
    { work: `TPC-H at scale ${scale}`, client: reader, schema: "lake.tpch", atMost: 1.05 },
    {
      work: "The same under filters and masks, against those written by hand",
      client: narrowed,
      schema: "memory.by_hand",
      atMost: 1.2,
    },
  ];
  for (const { client, schema, ...row } of cases) {
    const connection = await stage.connect();
    await connection.run(`USE ${schema}`);
    const sql = (turn: number): string => String(queries[turn % queries.length]);
    const ours = (turn: number) => client.query(sql(turn), { schema: "tpch", useCache: false, maxRows: 100_000 });
    const baseline = async (turn: number) => (await connection.runAndReadAll(sql(turn))).getRowsJson();
    yield { ...row, ...(await compare(ours, baseline, { rounds: 3, turns: queries.length, summary: sum })) };
  }
  const inDialect = (dialect: string) => (turn: number) =>
    reader.query(String(queries[turn % queries.length]), {
      dialect,
      schema: "tpch",
      useCache: false,
      maxRows: 100_000,
    });
  yield {
    work: "TPC-H in Postgres's dialect, against DuckDB's",
    ...(await compare(inDialect("postgres"), inDialect("duckdb"), { rounds: 3, turns: queries.length, summary: sum })),
    atMost: 1.05,
  };
  yield* downloads(stage);
}

async function* downloads({ lake, reader, bare, gateway }: Stage): AsyncIterable<Row> {
  const file = join(lake.folder, "download");
  let peak = 0;
  for (const [name, format, options] of [
    ["Parquet", FileFormat.PARQUET, "FORMAT parquet, COMPRESSION zstd"],
    ["CSV", FileFormat.CSV, "FORMAT csv"],
  ] as const) {
    async function ours(): Promise<void> {
      using _ = setInterval(() => {
        peak = Math.max(peak, residentBytes(gateway.pid));
      }, 100);
      for await (const _chunk of (await reader.statements.downloadResult({ sql: "FROM tpch.lineitem", format })).data);
    }
    const baseline = () => bare.run(`COPY (FROM lake.tpch.lineitem) TO '${file}' (${options})`);
    yield {
      work: `Downloading lineitem as ${name}, against COPY`,
      ...(await compare(ours, baseline, { rounds: 2, turns: 1 })),
      atMost: 1.5,
    };
    await rm(file);
  }
  yield { work: "The gateway's process meanwhile, at most", unit: "MB", ours: [peak / 1e6], atMost: 300 };
}
