/** Made-up tables and statements against another engine, for as long as it is told. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({
  test: { ...shared, include: ["test/differential/long.test.ts"], disableConsoleIntercept: true },
});
