import { expect, test } from "vitest";
import { createGate } from "./gate.ts";

test("work runs in order of arrival, within the width, and a failure frees its place", async () => {
  const gate = createGate(2, 10);
  const started: number[] = [];
  const ends = Array.from({ length: 4 }, () => Promise.withResolvers<void>());
  const passes = ends.map(({ promise }, index) =>
    gate.pass(undefined, () => {
      started.push(index);
      return promise;
    }),
  );
  expect(started).toEqual([0, 1]);
  ends[1]?.reject(new Error("failed"));
  await expect(passes[1]).rejects.toThrow("failed");
  expect(started).toEqual([0, 1, 2]);
  for (const end of ends) end.resolve();
  await Promise.allSettled(passes);
  expect([started, gate.idle]).toEqual([[0, 1, 2, 3], true]);
});

test("a full queue turns work away, and a waiter that leaves makes room", async () => {
  const [gate, holder, leaving] = [createGate(1, 1), Promise.withResolvers<void>(), new AbortController()];
  const work = async () => "ran";
  void gate.pass(undefined, () => holder.promise);
  const left = gate.pass(leaving.signal, work);
  await expect(gate.pass(undefined, work)).rejects.toMatchObject({ reason: "OVERLOADED" });
  leaving.abort("left");
  await expect(left).rejects.toBe("left");
  const next = gate.pass(undefined, work);
  holder.resolve();
  expect(await next).toBe("ran");
});
