/** Limits for a group or a principal. */
import { StatementState } from "@lakehouse/proto/v1";
import { afterAll, expect, test } from "vitest";
import { borrowLake } from "./harness/borrowed-lake.ts";

const lake = await borrowLake();
afterAll(() => lake.stop());
const { identity, limits } = lake.admin;
const endless = "SELECT sum(hash(range)) FROM range(1000000000000)";

async function memberOf(email: string, ...groups: string[]) {
  const { client } = await lake.user(email);
  for (const group of groups) {
    await identity.createGroup({ name: group });
    await identity.addGroupMember({ group, principal: email });
  }
  return client;
}

test("a principal's own limit wins over the lowest of its groups', and ends with them", async () => {
  const holder = "slow@example.com";
  const client = await memberOf(holder, "brief", "patient");
  await limits.updateLimits({ holder: "group:brief", timeSeconds: 1 });
  await limits.updateLimits({ holder: "group:patient", timeSeconds: 600, threads: 1 });
  await expect(client.query(endless)).rejects.toThrow("time limit of 1 s");
  const { stdout, stderr } = await lake.cli(["limits", holder, "--time", "2m", "--format", "csv"]);
  expect(stdout).toContain(`0,0,0,120,0,${holder}`);
  expect(stderr).toContain("it has the limit threads 1, the limit timeSeconds 120");

  await limits.updateLimits({ holder, timeSeconds: 0 });
  await identity.deleteGroup({ name: "brief" });
  expect((await limits.getLimits({ holder })).effective?.timeSeconds).toBe(600);
  expect(await limits.getLimits({})).toMatchObject({
    limits: { timeSeconds: 0 },
    overrides: [{ holder: "group:patient" }],
  });
});

test("a limit on memory holds for its principal alone", async () => {
  const client = await memberOf("small@example.com");
  await limits.updateLimits({ holder: "small@example.com", memoryBytes: 64_000_000n });
  const large = "SELECT len(list(range)) FROM range(10000000)";
  await expect(client.query(large)).rejects.toMatchObject({ reason: "MEMORY_LIMIT" });
  expect((await lake.admin.query(large)).rows).toEqual([["10000000"]]);
  await limits.updateLimits({ holder: "small@example.com", memoryBytes: 0n });
});

test("past the limit on concurrency, a principal's statements wait, and others' don't", async () => {
  const client = await memberOf("busy@example.com", "single");
  await limits.updateLimits({ holder: "group:single", concurrency: 1 });
  const hangUp = new AbortController();
  const running = client.query(endless, { signal: hangUp.signal }).catch(() => {});
  const waits = async () => {
    const statementId = crypto.randomUUID();
    await client.query("SELECT 1", { statementId, useCache: false, timeoutMs: 300 }).catch(() => {});
    const read = async () => (await client.history.getStatement({ statementId })).statement;
    await expect.poll(async () => (await read())?.state).not.toBe(StatementState.RUNNING);
    return (await read())?.errorReason === "TIME_LIMIT" && (await read())?.usage?.cpuMs === 0;
  };
  await expect.poll(waits).toBe(true);
  expect((await lake.admin.query("SELECT 2", { useCache: false })).rows).toEqual([[2]]);
  expect(await waits()).toBe(true);
  await limits.updateLimits({ holder: "group:single", concurrency: 2 });
  expect((await client.query("SELECT 3", { useCache: false })).rows).toEqual([[3]]);
  hangUp.abort();
  await running;
  await identity.deleteGroup({ name: "single" });
});

test("only an administrator sets them, for someone who exists, and within range", async () => {
  const holder = "plain@example.com";
  const client = await memberOf(holder);
  await expect(client.limits.updateLimits({ holder, concurrency: 9 })).rejects.toThrow("Only an administrator");
  await expect(client.limits.getLimits({ holder })).rejects.toThrow("Only an administrator");
  await expect(limits.updateLimits({ holder: "group:nobody", concurrency: 1 })).rejects.toThrow("There is no group");
  await expect(limits.updateLimits({ holder, concurrency: -1 })).rejects.toThrow("can't be negative");
  await expect(limits.updateLimits({ holder, threads: 1, ifVersion: "old" })).rejects.toThrow(holder);
});
