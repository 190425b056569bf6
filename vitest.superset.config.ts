/** The suite that needs Apache Superset, which is large and slow to start. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({ test: { ...shared, include: ["test/superset/*.test.ts"] } });
