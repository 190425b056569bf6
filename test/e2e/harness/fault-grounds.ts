/** Where the entries of the list of faults run: on a lake, and on the bare engine. */
import { join } from "node:path";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { countsOf, keepingTheRest } from "./erasure.ts";
import type { Choice, Ground } from "./faults.ts";
import type { Lake } from "./lake.ts";
import { type Oracle, openOracle } from "./oracle.ts";
import { repository } from "./programs.ts";
import { recipientWith } from "./recipient.ts";
import { failuresOf, runPass } from "./upkeep.ts";

const project = "lake";

/** DuckDB and DuckLake as they come, but for inlining. */
export async function bareGround(url: string, folder: string, name: string): Promise<Ground & Pick<Oracle, "close">> {
  const bare = await openOracle();
  const extensions = join(repository, ".tools/extensions");
  await bare.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${url}' AS lake (METADATA_SCHEMA '${name}', DATA_PATH '${folder}/', DATA_INLINING_ROW_LIMIT 0);
    USE lake`);
  return {
    ...plainGround(bare),
    version: async () => Number((await bare.rows("FROM ducklake_current_snapshot('lake')"))[0]),
  };
}

/** For a fault that needs no table, and so no DuckLake, which is slow to load. */
export function plainGround(bare: Oracle): Ground & Pick<Oracle, "close"> {
  return {
    close: bare.close,
    version: async () => 0,
    async query(sql) {
      const rows = await bare.rows(sql);
      return { rows, rowsAffected: Number(rows[0]?.[0]) };
    },
    compact: () =>
      bare.run(`CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.2);
        CALL ducklake_merge_adjacent_files('lake')`),
    async count({ by, table, where }) {
      const [[count] = []] = await bare.rows(
        `${by === "erasure" ? "DELETE" : "SELECT count(*)"} FROM ${table} WHERE ${where}`,
      );
      return Number(count);
    },
  };
}

export function lakeGround(lake: Lake): Ground {
  return {
    query: (sql) => lake.admin.query(sql),
    version: async () => (await lake.admin.query("SELECT 1")).snapshotId,
    async compact(table) {
      const [failure] = failuresOf(await runPass(lake.admin, table));
      if (failure) throw new Error(failure);
    },
    count: (choice) => ({ policy: countFiltered, share: countShared, erasure: countErased })[choice.by](lake, choice),
  };
}

function named({ table: fullName }: Choice) {
  const [schema = "", table = ""] = fullName.split(".");
  return { project, schema, table };
}

async function countFiltered({ admin, user }: Lake, choice: Choice): Promise<number> {
  const grantee = `${choice.table}@example.com`;
  const { client } = await user(grantee);
  await admin.policies.setPolicy({ ...named(choice), filter: choice.where });
  await admin.projects.createGrant({ ...named(choice), grantee, privilege: Privilege.READ });
  return (await client.query(`FROM ${choice.table}`)).rows.length;
}

async function countShared({ admin }: Lake, choice: Choice): Promise<number> {
  const share = choice.table.replace(".", "_");
  await admin.shares.createShare({ project, name: share });
  await admin.shares.setSharedTable({ ...named(choice), share, filter: choice.where });
  const { profile } = await admin.shares.createRecipient({ project, share, label: "partner" });
  const { status, text, files } = await recipientWith(profile, share).query(choice.table);
  if (status !== 200) throw new Error(text);
  return files.reduce((sum, { stats }) => sum + JSON.parse(stats).numRecords, 0);
}

async function countErased({ admin }: Lake, choice: Choice): Promise<number> {
  const { schema, table } = named(choice);
  const started = await admin.erasures.createErasure({
    project,
    ...keepingTheRest,
    tables: [{ schema, table, where: choice.where }],
  });
  const job = await admin.waitForJob(started.job?.id ?? "");
  if (job.error) throw new Error(job.error.message);
  return Number(countsOf(job)[`delete rows of ${choice.table}`]?.rows);
}
