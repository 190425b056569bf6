/** A lake gives the answers of DuckDB 2.0 on plain tables, and those that it gives itself with the optimiser off. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { runScenario } from "./scenario.ts";
import { openSides, type Side } from "./sides.ts";

let sides: Side[];
beforeAll(async () => {
  sides = await openSides();
});
afterAll(() => Promise.all(sides.map((side) => side.stop())));

test.each(["one", "two", "three"])("the scenario %s", async (seed) => {
  const { counts, findings, script } = await runScenario(sides, seed, { changes: 16, readsAfterEach: 5, batch: 60 });
  expect(findings, script.join(";\n")).toEqual([]);
  // It would pass too if it had stopped early, or if nearly all of its statements were excused.
  expect(counts.agreed).toBeGreaterThan(120);
});
