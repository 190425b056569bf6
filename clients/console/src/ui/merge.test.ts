import { expect, test } from "vitest";
import { changesIn, merge } from "./merge.ts";

const start = { filter: "a", exempt: "", masks: [{ column: "pay" }, { column: "ssn" }] };

test("only what differs is a change", () => {
  expect(changesIn(start, { ...structuredClone(start), filter: "b" })).toEqual({ filter: "b" });
});

test("my changes go on top of theirs, and no line that either added is lost", () => {
  const theirs = { filter: "theirs", exempt: "hr", masks: [{ column: "pay" }, { column: "email" }] };
  const mine = { filter: "mine", exempt: "", masks: [...start.masks, { column: "phone" }] };
  expect(merge(start, theirs, mine)).toEqual({
    filter: "mine",
    exempt: "hr",
    masks: [{ column: "pay" }, { column: "phone" }, { column: "email" }],
  });
});
