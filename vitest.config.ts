import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

type Options = NonNullable<TestProjectInlineConfiguration["test"]>;

const servers = "packages/testing/src/global-setup.ts";

/** The timeouts only end a test that hangs. Real servers on a busy machine are slow, and no test measures time. */
const withServers: Options = {
  globalSetup: servers,
  env: { AWS_EC2_METADATA_DISABLED: "true", NODE_COMPILE_CACHE: join(tmpdir(), "node-compile-cache") },
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 60_000 } },
};

/**
 * The workers already fill the cores, and an engine with several threads spins while it waits for one of them. A test of
 * what threads do to an answer sets their number itself.
 */
const withLakes: Options = { ...withServers, env: { ...withServers.env, LAKEHOUSE_THREADS: "1" }, isolate: false };

const withHelm: Options = {
  testTimeout: 900_000,
  hookTimeout: 900_000,
  expect: { poll: { timeout: 300_000, interval: 1000 } },
};

/** These take turns on their worker's lake, by `borrowLake`. */
const borrowers = [
  "test/e2e/{browsing,changes/*,dialect/*,generated-definitions,guard/guard,keys/*,limits,mcp,partitioning,protection/chains,protection/steering,replay,results}.test.ts",
  "test/e2e/sessions/*.test.ts",
];

/** The others start stand-ins on loopback for the lake to call, place its replicas, or mostly look inside it. */
const deployable = [
  ...borrowers,
  "test/e2e/{identity,layers,loading,materialized-views,postgres-wire,sharing,tables,tpch,values}.test.ts",
  "test/e2e/scenarios/*.test.ts",
];
const namespaces = "test/cluster/global-setup.ts";

/**
 * `npm test` runs the first three, in the order of their names, so that short files fill the end of the run. Each other
 * has a command of its own, which docs/development.md describes.
 */
const suites: Record<string, Options> = {
  e2e: {
    ...withLakes,
    include: ["test/{e2e,releases}/**/*.test.ts", "test/differential/differential.test.ts"],
    exclude: [...borrowers, "**/node_modules/**"],
  },
  "e2e-borrowers": { ...withLakes, include: borrowers },
  unit: {
    ...withServers,
    include: ["{packages,services,clients}/*/src/**/*.test.ts", "{launcher/src,scripts}/**/*.test.ts"],
  },
  soak: { ...withServers, include: ["test/soak/**/*.test.ts"], testTimeout: 600_000 },
  console: { ...withServers, include: ["test/console/**/*.test.ts"] },
  differential: { ...withServers, include: ["test/differential/long.test.ts"], disableConsoleIntercept: true },
  spark: { ...withServers, include: ["test/spark/**/*.test.ts"], hookTimeout: 300_000 },
  superset: { ...withServers, include: ["test/superset/*.test.ts"] },
  sqlmesh: { ...withServers, include: ["test/sqlmesh/*.test.ts"], testTimeout: 900_000 },
  model: { ...withServers, include: ["test/model/**/*.test.ts"], testTimeout: 1_200_000 },
  chart: { ...withHelm, include: ["test/chart/*.test.ts"] },
  cluster: { ...withHelm, include: ["test/cluster/*.test.ts"], globalSetup: namespaces },
  "cluster-e2e": {
    ...withLakes,
    include: deployable,
    globalSetup: [servers, namespaces],
    env: { ...withLakes.env, LAKEHOUSE_TEST_ON_CLUSTER: "1" },
    hookTimeout: withHelm.hookTimeout,
  },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: Object.entries(suites).map(([name, options]) => ({ test: { name, ...options } })),
  },
});
