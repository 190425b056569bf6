import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connectGrpc, type GrpcClient } from "./harness/grpc.ts";
import { type Lake, startLake, storageKinds } from "./harness/lake.ts";
import { type Answer, type Oracle, openOracle } from "./harness/oracle.ts";
import { generateTpch, importTpch } from "./harness/tpch.ts";

let oracle: Oracle;
let queries: string[];
beforeAll(async () => {
  oracle = await openOracle();
  queries = await generateTpch(oracle, 0.1);
});
afterAll(() => oracle.close());

describe.each(storageKinds)("TPC-H at scale 0.1 on %s storage", (storage) => {
  let lake: Lake;
  let grpc: GrpcClient;
  beforeAll(async () => {
    lake = await startLake({ storage, environment: { LAKEHOUSE_THREADS: "2" } });
    grpc = connectGrpc(lake.grpcAddress, lake.adminToken);
    await importTpch(oracle, lake);
  });
  afterAll(() => {
    grpc.close();
    return lake.stop();
  });

  test.each(Array.from({ length: 22 }, (_, index) => index + 1))("query %i answers as plain DuckDB", async (number) => {
    const sql = queries[number - 1] as string;
    const expected = await oracle.query(sql);
    expect(expected.rows).not.toEqual([]);
    for (const client of [lake.admin, grpc]) {
      const { columns, rows, truncated } = await client.query(sql, { schema: "tpch" });
      expect({ columns, rows } satisfies Answer).toEqual(expected);
      expect(truncated).toBe(false);
    }
    // A quotient has 15 digits there.
    const rounded = (rows: unknown[][]) =>
      rows.map((row) => row.map((cell) => (Number(cell) ? Number(cell).toPrecision(11) : String(cell))));
    expect(rounded((await lake.admin.query(sql, { schema: "tpch", dialect: "postgres" })).rows)).toEqual(
      rounded(expected.rows),
    );
  });
});
