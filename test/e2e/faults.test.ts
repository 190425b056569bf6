/** Each known fault shows on the bare engine, or its cure is needless, and never on a lake. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase } from "@lakehouse/testing/servers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { faults, type Ground, groundOf, outcomesOf, setUp } from "./harness/faults.ts";
import { type Lake, startLake } from "./harness/lake.ts";
import { type Oracle, openOracle } from "./harness/oracle.ts";
import { repository } from "./harness/programs.ts";

const entries = faults.map((fault) => [fault.name, fault] as const);

/** DuckDB and DuckLake as they come, but for inlining. Each fault gets its own, since some break the engine. */
async function openBare(url: string, folder: string, name: string): Promise<Ground & Pick<Oracle, "close">> {
  const bare = await openOracle();
  const extensions = join(repository, ".tools/extensions");
  await bare.run(`LOAD '${extensions}/ducklake.duckdb_extension'; LOAD '${extensions}/postgres_scanner.duckdb_extension';
    ATTACH 'ducklake:postgres:${url}' AS lake (METADATA_SCHEMA '${name}', DATA_PATH '${folder}/', DATA_INLINING_ROW_LIMIT 0);
    USE lake`);
  return {
    close: bare.close,
    async query(sql) {
      const rows = await bare.rows(sql);
      return { rows, rowsAffected: Number(rows[0]?.[0]) };
    },
    compact: () =>
      bare.run(`CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.2);
        CALL ducklake_merge_adjacent_files('lake')`),
  };
}

describe("the bare engine", () => {
  let url: string;
  const folder = mkdtempSync(join(tmpdir(), "lakehouse-bare-"));
  beforeAll(async () => {
    url = await createDatabase();
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(entries)("has the fault %s", async (name, fault) => {
    const bare = await openBare(url, folder, name);
    try {
      await setUp(bare, fault);
      const outcomes = await outcomesOf(bare, fault);
      // Its words for a refusal are its own.
      const right = fault.checks.map((check) => (check.refused ? { ...check, refused: expect.any(String) } : check));
      expect(outcomes).not.toEqual(right);
    } finally {
      bare.close();
    }
  });
});

describe.each([
  ["from their files", "true"],
  ["through DuckLake", "false"],
])("a lake that reads tables %s", (_, LAKEHOUSE_DIRECT_SCANS) => {
  let lake: Lake;
  beforeAll(async () => {
    lake = await startLake({ environment: { LAKEHOUSE_DIRECT_SCANS } });
  });
  afterAll(() => lake?.stop());

  test.each(entries)("is cured of %s", async (_, fault) => {
    await setUp(groundOf(lake.admin), fault);
    expect(await outcomesOf(groundOf(lake.admin), fault)).toEqual(fault.checks);
  });
});
