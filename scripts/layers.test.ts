import { expect, test } from "vitest";
import { findLayerViolations } from "./layers.ts";

/** Each pair is a file of a service and what it imports. */
function check(service: string, ...imports: [string, string][]) {
  const sources = imports.map(([file, target]) => [`services/${service}/src/${file}`, `import "${target}";`] as const);
  return findLayerViolations(new Map(sources));
}

test.each([
  ["core/guard/a.ts", "../../features/sharing/a.ts", "imports no feature"],
  ["core/core.ts", "../features.ts", "imports no feature"],
  ["core/guard/a.ts", "../planning/a.ts", "a higher layer"],
  ["core/other/a.ts", "../guard/a.ts", "not among the core's layers"],
])("in catalog, %s may not import %s", (file, target, rule) => {
  expect(check("catalog", [file, target])).toEqual([expect.stringContaining(rule)]);
});

test("features may build on the core and on each other, but in no circle", () => {
  const chain: [string, string][] = [
    ["features/a/a.ts", "../b/a.ts"],
    ["features/b/a.ts", "../c/deep/a.ts"],
    ["features/c/a.ts", "../../core/guard/a.ts"],
    ["core/guard/a.ts", "../governance/a.ts"],
  ];
  expect(check("catalog", ...chain)).toEqual([]);
  expect(check("catalog", ...chain, ["features/c/b.ts", "../a/a.ts"])).toHaveLength(3);
});

test("another service's folders form no circle, though each may import the files beside them", () => {
  expect(check("ingest", ["a/a.ts", "../b/a.ts"], ["b/a.ts", "../a/b.ts"])).toHaveLength(2);
  expect(check("ingest", ["a/a.ts", "../ingest.ts"], ["ingest.ts", "./a/a.ts"], ["a/b.ts", "./a.ts"])).toEqual([]);
});
