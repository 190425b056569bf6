/** The Helm chart's suites: as it renders, and in a cluster. They start no server of their own. */
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/{chart,cluster}/*.test.ts"],
    reporters: ["verbose"],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 300_000, interval: 1000 } },
  },
});
