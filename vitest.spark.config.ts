/** The suite that needs a JVM and a real Spark. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({ test: { ...shared, include: ["test/spark/**/*.test.ts"], hookTimeout: 300_000 } });
