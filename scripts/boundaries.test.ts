import { expect, test } from "vitest";
import { findViolations } from "./boundaries.ts";

const folders = ["services/query", "services/catalog", "packages/sql", "packages/engine", "clients/cli", "launcher"];
const workspace = new Map([...folders, "test"].map((folder) => [`@lakehouse/${folder.split("/").at(-1)}`, folder]));
const check = (file: string, specifier: string) => findViolations(file, `import { x } from "${specifier}";`, workspace);

test.each([
  ["services/query/src/a.ts", "@lakehouse/catalog/main", "never another service"],
  ["services/query/src/a.test.ts", "@lakehouse/catalog/main", "never another service"],
  ["packages/sql/src/a.ts", "@lakehouse/query/main", "a package imports no service"],
  ["packages/sql/src/a.ts", "@lakehouse/cli/main", "a package imports no service"],
  ["test/e2e/a.test.ts", "@lakehouse/catalog/planner", "only over the network"],
  ["launcher/src/a.ts", "@lakehouse/catalog/planner", "only a service's main"],
  ["services/query/src/a.ts", "@duckdb/node-api", "only packages/engine"],
  ["services/query/src/a.ts", "../../catalog/src/main.ts", "stays in its package"],
  ["test/e2e/a.test.ts", "../../scripts/check.ts", "stays in its package"],
])("%s may not import %s", (file, specifier, rule) => {
  expect(check(file, specifier)).toEqual([expect.stringContaining(rule)]);
});

test.each([
  ["services/query/src/a.ts", "@lakehouse/sql/tokens"],
  ["services/query/src/deep/a.ts", "../main.ts"],
  ["launcher/src/a.ts", "@lakehouse/catalog/main"],
  ["packages/engine/src/a.ts", "@duckdb/node-api"],
  ["packages/sql/src/a.test.ts", "@duckdb/node-api"],
  ["test/e2e/oracle.ts", "@duckdb/node-api"],
  ["bench/tpch.ts", "@duckdb/node-api"],
])("%s may import %s", (file, specifier) => {
  expect(check(file, specifier)).toEqual([]);
});

test.each([
  'import "@lakehouse/catalog/main";',
  'import type {\n  A,\n  B,\n} from "@lakehouse/catalog/main";',
  'export * from "@lakehouse/catalog/main";',
  'const { a } = await import("@lakehouse/catalog/main");',
])("sees %j", (source) => {
  expect(findViolations("services/query/src/a.ts", source, workspace)).toHaveLength(1);
});
