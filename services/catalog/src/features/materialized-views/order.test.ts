import { expect, test } from "vitest";
import { readersOf, readyToRefresh } from "./order.ts";

const byTarget = <View extends { target: string }>(views: View[]) => new Map(views.map((view) => [view.target, view]));
const targets = (views: { target: string }[]) => views.map(({ target }) => target);

test("the readers of a table come after what they read, and include those that no longer read it", () => {
  const view = (target: string, reads: string[], earlier: string[] = []) => ({
    ...{ target, reads },
    has_read: [...reads, ...earlier],
  });
  const views = byTarget([
    view("top", ["table", "mid", "apart"]),
    view("mid", ["low"]),
    view("low", ["table"]),
    view("apart", ["other"]),
    view("moved", ["other"], ["table"]),
  ]);
  expect(targets(readersOf(views, ["table"]))).toEqual(["low", "mid", "top", "moved"]);
  expect(targets(readersOf(views, ["mid"]))).toEqual(["top"]);
});

const turn = (target: string, reads: string[], due: number | null, tried: number) => ({
  ...{ target, reads },
  due_since: due === null ? null : new Date(due),
  tried_at: new Date(tried),
});

test.each([
  ["waits for a due input, even through one that is not", turn("low", [], 10, 5), ["low"]],
  ["doesn't wait for one that is not due", turn("low", [], null, 5), ["top"]],
  ["doesn't wait again for one that has had a turn", turn("low", [], 12, 11), ["low", "top"]],
])("a due view %s", (_, low, ready) => {
  const views = byTarget([turn("top", ["mid"], 10, 5), turn("mid", ["low"], null, 5), low]);
  expect(targets(readyToRefresh(views))).toEqual(ready);
});

test("views that have come to read each other don't wait for ever", () => {
  expect(readyToRefresh(byTarget([turn("a", ["b"], 10, 5), turn("b", ["a"], 10, 5)]))).toHaveLength(1);
});
