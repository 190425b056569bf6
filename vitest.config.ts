import { defineConfig } from "vitest/config";

export const shared = {
  globalSetup: "packages/testing/src/global-setup.ts",
  env: { AWS_EC2_METADATA_DISABLED: "true" },
  maxWorkers: 2,
  // These only end a test that hangs. Real servers on a busy machine are slow, and no test measures time.
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 60_000 } },
};

export default defineConfig({
  test: {
    ...shared,
    include: [
      "{packages,services,clients}/*/src/**/*.test.ts",
      "{launcher/src,scripts,test/e2e,test/releases}/**/*.test.ts",
      "test/differential/differential.test.ts",
    ],
  },
});
