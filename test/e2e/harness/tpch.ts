/** TPC-H's tables and queries, from DuckDB's own generator. */
import { join } from "node:path";
import type { Lake } from "./lake.ts";
import type { Oracle } from "./oracle.ts";
import { repository } from "./programs.ts";

const tpchTables = ["region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"];

/** Makes the tables in the oracle's default schema, and gives the 22 queries, which name no schema. */
export async function generateTpch(oracle: Oracle, scale: number): Promise<string[]> {
  await oracle.run(`LOAD '${join(repository, ".tools/extensions/tpch.duckdb_extension")}'; CALL dbgen(sf = ${scale})`);
  const { rows } = await oracle.query("SELECT query FROM tpch_queries() ORDER BY query_nr");
  return rows.map(([query]) => String(query));
}

/** Copies the oracle's tables into a new schema of the lake, as Parquet files through `lakehouse import`. */
export async function importTpch(oracle: Oracle, lake: Lake, schema = "tpch"): Promise<void> {
  await lake.admin.query(`CREATE SCHEMA ${schema}`);
  for (const table of tpchTables) {
    const file = join(lake.folder, `${table}.parquet`);
    await oracle.run(`COPY ${table} TO '${file}'`);
    const { code, stderr } = await lake.cli(["import", file, `${schema}.${table}`]);
    if (code !== 0) throw new Error(`Importing ${table} failed: ${stderr}`);
  }
}
