import { expect, test } from "vitest";
import { reachedBy } from "./copies.ts";

test("copies are followed onwards and round circles, but not from a name that meant another table by then", () => {
  const flow = (from: string, to: string, at: number) => ({ from, to, first: new Date(at), last: new Date(at) });
  const flows = [
    flow("old", "a", 5),
    flow("old", "late", 15),
    flow("a", "b", 20),
    flow("b", "a", 21),
    flow("x", "a", 1),
  ];
  expect([...reachedBy(flows, [{ name: "old", start: 0, end: 10 }])]).toEqual(["a", "b"]);
});
