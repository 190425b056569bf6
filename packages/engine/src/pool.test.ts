import { readdirSync } from "node:fs";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { type Engine, startEngine } from "./engine.ts";
import { createEnginePool, type Purpose } from "./pool.ts";

function setUp(size: number) {
  const scratch = temporaryFolder();
  const limits = { LAKEHOUSE_MEMORY_LIMIT: 2 ** 28, LAKEHOUSE_SPILL_LIMIT: 2 ** 20, LAKEHOUSE_THREADS: 1 };
  const start = () => startEngine({ settings: { ...limits, LAKEHOUSE_SCRATCH_DIR: scratch } });
  const pool = createEnginePool({ size, queueLength: 10 });
  onTestFinished(pool.stop);
  const borrow = (key: string, purpose: Partial<Purpose> = {}) =>
    pool.use({ key, start, ...purpose }, undefined, async (engine): Promise<Engine> => engine);
  return { pool, start, borrow, scratch };
}

test("an engine stays warm for its own purpose, and the longest idle one makes room", async () => {
  const { borrow } = setUp(1);
  const [a, b] = [await borrow("a"), await borrow("b")];
  expect(b).not.toBe(a);
  expect(await borrow("a")).toBe(a);
  await borrow("c");
  expect([a.fit, b.fit]).toEqual([true, false]);
});

test("an engine keeps a byte-order mark at the start of a value", async () => {
  const engine = await setUp(1).borrow("a");
  expect(await engine.query("SELECT chr(65279) || 'a'")).toEqual([["\ufeffa"]]);
});

test("a dead engine is replaced, and a start that fails costs one piece of work", async () => {
  const { borrow } = setUp(1);
  (await borrow("a")).kill();
  await expect(borrow("a", { start: () => Promise.reject(new Error("no start")) })).rejects.toThrow("no start");
  expect(await (await borrow("a")).query("SELECT 1")).toEqual([[1]]);
});

test("work that is cancelled while its engine starts doesn't wait for it", async () => {
  const { pool, start, borrow } = setUp(1);
  const [slow, cancel] = [Promise.withResolvers<Engine>(), new AbortController()];
  const cancelled = pool.use({ key: "a", start: () => slow.promise }, cancel.signal, async () => "ran");
  cancel.abort("cancelled");
  try {
    await expect(cancelled).rejects.toBe("cancelled");
  } finally {
    slow.resolve(start());
  }
  expect(await borrow("a")).toBe(await slow.promise);
});

test("retiring waits for an engine that is working, and spares other keys", async () => {
  const { pool, start, borrow } = setUp(2);
  const other = await borrow("b");
  let retiring: Promise<void> | undefined;
  const rows = await pool.use({ key: "a", start }, undefined, (engine) => {
    retiring = pool.retire((key) => key === "a");
    return engine.query("SELECT 1").then((rows) => ({ rows, engine }));
  });
  await retiring;
  expect([rows.rows, rows.engine.fit, other.fit]).toEqual([[[1]], false, true]);
});

test("stopping ends every engine, and removes their folders", async () => {
  const { pool, borrow, scratch } = setUp(2);
  const engines = await Promise.all([borrow("a"), borrow("b")]);
  expect(readdirSync(scratch)).toHaveLength(2);
  await pool.stop();
  expect([engines.map(({ fit }) => fit), readdirSync(scratch)]).toEqual([[false, false], []]);
});
