/**
 * The same as the quick test, on new seeds and larger tables, for LAKEHOUSE_TEST_MINUTES (60). Each scenario's seed is
 * printed with its findings. LAKEHOUSE_TEST_SCENARIOS runs just those that it lists, with commas between.
 */
import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { diceFor } from "./dice.ts";
import { runScenario } from "./scenario.ts";
import { openSides } from "./sides.ts";

function* seeds(): Generator<string> {
  const { LAKEHOUSE_TEST_SCENARIOS: listed, LAKEHOUSE_TEST_MINUTES: minutes = 60 } = process.env;
  if (listed) return yield* listed.split(",");
  for (const end = Date.now() + Number(minutes) * 60_000; Date.now() < end; ) yield randomBytes(4).toString("hex");
}

test("no scenario has a finding", { timeout: 0 }, async () => {
  const sides = await openSides();
  onTestFinished(async () => void (await Promise.all(sides.map((side) => side.stop()))));
  const totals = { scenarios: 0, agreed: 0, explained: 0, differed: 0 };
  for (const seed of seeds()) {
    // The largest make files with several row groups, and joins with bloom filters of their own.
    const batch = diceFor(seed).pick([40, 40, 60, 60, 100, 100, 300, 3000, 3000, 130_000]);
    const size = { changes: batch > 3000 ? 12 : 30, readsAfterEach: batch > 3000 ? 3 : 10, batch };
    const { counts, findings, script } = await runScenario(sides, seed, size);
    totals.scenarios++;
    for (const verdict of ["agreed", "explained", "differed"] as const) totals[verdict] += counts[verdict];
    if (findings.length > 0)
      console.log([`Scenario ${seed}`, ...script.map((line) => `${line};`), ...findings].join("\n"));
  }
  console.log(totals);
  expect(totals.differed).toBe(0);
  expect(totals.agreed).toBeGreaterThan(20 * totals.explained);
});
