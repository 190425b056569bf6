/** Each known fault shows on the bare engine, or its cure is needless, and never on a lake. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createDatabase } from "@lakehouse/testing/servers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bareGround, lakeGround } from "./harness/fault-grounds.ts";
import { faults, outcomesOf, setUp } from "./harness/faults.ts";
import { type Lake, startLake } from "./harness/lake.ts";

const entries = faults.map((fault) => [fault.name, fault] as const);

describe("the bare engine", () => {
  let url: string;
  const folder = mkdtempSync(join(tmpdir(), "lakehouse-bare-"));
  beforeAll(async () => {
    url = await createDatabase();
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(entries)("has the fault %s", async (name, fault) => {
    const bare = await bareGround(url, folder, name);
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
    await setUp(lakeGround(lake), fault);
    expect(await outcomesOf(lakeGround(lake), fault)).toEqual(fault.checks);
  });
});
