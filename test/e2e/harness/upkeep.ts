/** For tests of upkeep: days that pass at once, a writer behind the lake's back, and the pass run to its end. */
import { join } from "node:path";
import type { LakehouseClient } from "@lakehouse/client";
import type { Job } from "@lakehouse/proto/lakehouse/v1/jobs_pb";
import { expect } from "vitest";
import type { Lake } from "./lake.ts";
import { type Oracle, openOracle } from "./oracle.ts";
import { askPostgres } from "./postgres.ts";
import { repository } from "./programs.ts";

/** Makes all that has happened in the default project so many days older. Files keep their times. */
export async function letDaysPass({ controlUrl, ducklakeUrl }: Lake, days: number): Promise<void> {
  const [newest] = await askPostgres(ducklakeUrl, "SELECT max(snapshot_id)::int AS id FROM ledger.commits");
  await expect
    .poll(async () => (await askPostgres(controlUrl, "SELECT max(settled_id)::int AS id FROM catalog.projects"))[0]?.id)
    .toBeGreaterThanOrEqual(Number(newest?.id));
  const shift = (url: string, columns: string[]) => {
    const updates = columns.map((name) =>
      name.replace(/(.*)\.(\w+)/, `UPDATE $1 SET $2 = $2 - interval '${days * 24} hours'`),
    );
    // Each in a transaction of its own, so that none can deadlock with the lake's.
    return askPostgres(url, updates.map((update) => `BEGIN; ${update}; COMMIT;`).join(""));
  };
  await shift(controlUrl, ["catalog.table_versions.time", "catalog.retentions.changed_at"]);
  await shift(ducklakeUrl, [
    "ledger.commits.committed_at",
    "ledger.receipts.created_at",
    "ledger.freed_files.freed_at",
  ]);
}

/** Plain DuckDB with the default project attached as `lake`. It needs local storage. */
export async function openOutsider({ ducklakeUrl, storage }: Lake): Promise<Oracle & Disposable> {
  const outsider = await openOracle();
  const extensions = join(repository, ".tools/extensions");
  if (storage.LAKEHOUSE_S3_ENDPOINT) {
    await outsider.run(`LOAD '${extensions}/httpfs.duckdb_extension';
      CREATE SECRET (TYPE s3, KEY_ID '${storage.LAKEHOUSE_S3_ACCESS_KEY_ID}', SECRET '${storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY}',
        ENDPOINT '${new URL(storage.LAKEHOUSE_S3_ENDPOINT).host}', URL_STYLE 'path', USE_SSL false)`);
  }
  await outsider.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${ducklakeUrl}' AS lake (METADATA_SCHEMA 'project_lake')`);
  return { ...outsider, [Symbol.dispose]: outsider.close };
}

/** For `schema.table`, or with no name for all that the client may maintain. Gives the jobs, however they ended. */
export async function runPass(client: LakehouseClient, name = ""): Promise<Job[]> {
  const [schema, table] = name.split(".");
  const { jobs } = await client.maintenance.maintain({ project: "lake", schema, table });
  return Promise.all(jobs.map(({ id }) => client.waitForJob(id)));
}

export function failuresOf(jobs: Job[]): string[] {
  return jobs.flatMap(({ table, kind, error }) => (error ? `${table || kind}: ${error.message}` : []));
}

/** The keys of the files that the catalog names: of all versions, or of one table's present one. */
export async function catalogFiles({ ducklakeUrl }: Lake, table?: string): Promise<string[]> {
  const rows = await askPostgres<{ key: string }>(
    ducklakeUrl,
    `SELECT DISTINCT '_tables/' || s.path || t.path || f.path AS key FROM (
       SELECT table_id, path, end_snapshot FROM project_lake.ducklake_data_file
       UNION ALL SELECT table_id, path, end_snapshot FROM project_lake.ducklake_delete_file
     ) f JOIN project_lake.ducklake_table t USING (table_id) JOIN project_lake.ducklake_schema s USING (schema_id)
     WHERE $1::text IS NULL OR (schema_name || '.' || table_name = $1 AND t.end_snapshot IS NULL AND f.end_snapshot IS NULL)`,
    [table],
  );
  return rows.map(({ key }) => key).sort();
}
